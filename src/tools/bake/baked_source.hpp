// Edits baked keys into the author's XML, and preserves every other byte.
#pragma once

#include <filesystem>
#include <map>
#include <set>

#include "formats/xml/source_editor.hpp"
#include "tools/bake/bake_keys.hpp"

namespace orrery::bake {

class BakedSource {
 public:
  /// The root document must be XML.
  explicit BakedSource(const DependencyGraph& dependencies);

  /// Why the row's fields cannot be replaced in this file; empty if they can.
  [[nodiscard]] std::string getBakeFailureReason(RowId row,
                                                 std::span<const BakedField> fields) const;
  /// Sets the fields, adds their interpolators, and removes the ROUTEs into them.
  void replaceFields(RowId row, std::span<const BakedField> fields);
  /// Adds META statements to the head, in place of any with the same names.
  void setMetadata(std::span<const MetadataEntry> entries);
  /// Rewrites relative URLs so that they refer to the same files from `directory`.
  void relocateUrls(const std::filesystem::path& directory);
  /// The edited text, without any FixedRotation or KeplerTranslation.
  [[nodiscard]] std::string buildText() const;

 private:
  /// What is appended to one name scope.
  struct Additions {
    std::vector<std::string> lines;
    std::map<BakeClock, std::string> timerNames;
    std::map<std::string, std::size_t> nameUseCounts;
  };

  void setField(NodeId node, const BakedField& field);
  void addInterpolator(NodeId node, const std::string& nodeName, std::string_view fieldName,
                       const BakedField::Segment& segment);
  /// Adds the timer on first use.
  [[nodiscard]] std::string getTimerName(NodeId node, const BakeClock& clock);
  [[nodiscard]] std::string makeUniqueName(NodeId node, const std::string& baseName);
  void addLine(NodeId node, std::string line);
  void removeModifiers();

  const DependencyGraph& dependencies_;
  const SceneGraph& graph_;
  const Document& document_;
  SourceEditor editor_;
  std::string_view newline_;
  std::map<const NodeSyntax*, std::string> addedNames_;
  std::set<std::uint32_t> removedElements_;  ///< Source offsets.
  std::map<const ScopeDefinition*, Additions> additions_;
};

}  // namespace orrery::bake
