// What a SceneGraph retains about its Scripts: their code, and the nodes that they create in
// frame 0. docs/architecture.md describes how loading finds these.
#pragma once

#include <cstdint>
#include <functional>
#include <map>
#include <memory>
#include <string>
#include <utility>
#include <vector>

#include "script/analysis/script_table.hpp"

namespace orrery::script {

/// A node as a Value stores it: `nullNode`, a NodeId, or `firstDetachedNode` plus the NodeId in
/// a FragmentLinker's graph. A detached node stores field values, but does not run.
using NodeReference = std::int64_t;
inline constexpr NodeReference nullNode = -1;
inline constexpr NodeReference firstDetachedNode = NodeReference{1} << 32U;

/// How the text of `createNode` and `createProto` ends.
inline constexpr std::string_view emptyElementSuffix = " /></Scene>";

/// The scope that one call of `createNode`, `createX3DFromString` or a similar function adds.
struct Creation {
  /// A field that the Script sets before the creating call returns.
  struct Assignment {
    Value written;  ///< The value according to `text`.
    Value assigned;
    bool holdsNodes = false;
    bool operator==(const Assignment&) const = default;
  };

  NodeReference creator = nullNode;
  std::string text{};
  std::string nodeName{};  ///< From `updateNamedNode`, if `text` is one empty XML element.
  NodeReference firstNode = nullNode;
  std::uint32_t nodeCount = 0;  ///< Including the nodes of its PROTO instances and Inlines.
  /// By offset from `firstNode`, and field.
  std::map<std::pair<std::uint32_t, FieldIndex>, Assignment> assignments{};

  bool operator==(const Creation&) const = default;
};

/// How Scripts changed the scene by the end of frame 0.
struct FirstFrameChanges {
  std::vector<Creation> creations{};  ///< In execution order.
  std::map<NodeReference, Value> children{};
  /// By the first node of the scope.
  std::map<NodeReference, Value> roots{};

  bool operator==(const FirstFrameChanges&) const = default;
};

/// Links created text into a private copy of the scene, whose PROTOs the text can instantiate.
class FragmentLinker {
 public:
  virtual ~FragmentLinker() = default;
  [[nodiscard]] virtual const SceneGraph& getGraph() const = 0;
  /// Appends the nodes of `text` to the graph. Throws at a syntax error.
  virtual void addFragment(NodeId creator, const std::string& text) = 0;
};

struct CreationLog {
  ScriptTable scripts;
  /// What the graph includes. A run replays these calls, and obtains the graph's nodes from them.
  FirstFrameChanges changes{};
  std::map<NodeId, std::vector<const Creation*>> creationsByScript{};
  std::function<std::unique_ptr<FragmentLinker>()> makeFragmentLinker{};
  /// Set while the scene is loading. The run then reports its changes, and does not verify them.
  FirstFrameChanges* recording = nullptr;
};

}  // namespace orrery::script
