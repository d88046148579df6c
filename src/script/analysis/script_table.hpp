// The code and the access summary of each Script of a scene, computed once.
#pragma once

#include <map>
#include <optional>
#include <string>
#include <utility>

#include "script/analysis/access_summary.hpp"
#include "script/analysis/code.hpp"
#include "script/analysis/code_template.hpp"

namespace orrery::script {

class ScriptTable {
 public:
  struct Entry {
    Code code;
    const ScriptAccessSummary* summary = nullptr;
    /// It has its own instance of the X3D classes.
    bool hasPrivateBinding = false;
    /// Reading past the end of a list extends it, so that `list[list.length].x = 1` works.
    bool growsListsOnRead = false;
    /// Set if many Scripts have the same template text.
    std::optional<CodeTemplate> sharedTemplate{};
  };

  /// Without analysis, every Script is assumed to access every field. Tests compare the two.
  ScriptTable(const SceneGraph& graph, bool isAnalysisEnabled);
  ScriptTable(const ScriptTable&) = delete;
  ScriptTable& operator=(const ScriptTable&) = delete;
  ScriptTable(ScriptTable&&) = default;
  ScriptTable& operator=(ScriptTable&&) = default;
  ~ScriptTable() = default;

  [[nodiscard]] const std::map<NodeId, Entry>& getEntries() const { return entries_; }
  [[nodiscard]] bool isAnalysisEnabled() const { return isAnalysisEnabled_; }

 private:
  void findSharedTemplates(const SceneGraph& graph);

  std::map<NodeId, Entry> entries_;
  /// By type and code, so that the instances of a PROTO share one.
  std::map<std::pair<const NodeType*, std::string>, ScriptAccessSummary> summaries_;
  bool isAnalysisEnabled_;
};

[[nodiscard]] bool isScript(const SceneGraph& graph, NodeId node);

}  // namespace orrery::script
