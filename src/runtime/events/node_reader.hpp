// Access to the field values of one node.
#pragma once

#include "runtime/events/timer_description.hpp"
#include "scene/scene_graph.hpp"

namespace orrery {

/// A Value stores a node as its NodeId, and NULL in an MFNode as this.
inline constexpr double nullNodeReference = -1;

/// `invalidNode` for NULL and for a node created after frame 0, whose index is beyond the graph's.
[[nodiscard]] inline NodeId toNodeId(const SceneGraph& graph, double reference) {
  const bool isInGraph = reference >= 0 && reference < static_cast<double>(graph.nodes.size());
  return isInGraph ? NodeId(static_cast<std::uint32_t>(reference)) : invalidNode;
}

/// Supplies a NodeReader's values and receives its diagnostics.
class FieldSource {
 public:
  virtual ~FieldSource() = default;
  [[nodiscard]] virtual Value getValue(FieldRef fieldRef) = 0;
  /// Whether an event can replace the initial value.
  [[nodiscard]] virtual bool canChange(FieldRef /*fieldRef*/) const { return false; }
  [[nodiscard]] virtual TimerStart getTimerStart(NodeId /*timer*/) const {
    return TimerStart::fromFields;
  }
  /// Reports an error in `node`. It stops the run if the node is in the dependency closure.
  virtual void report(NodeId node, Diagnostic diagnostic) = 0;
};

/// Reads initial values during planning, and current values during a run.
class NodeReader {
 public:
  NodeReader(const SceneGraph& graph, NodeId node, FieldSource& source)
      : graph_(&graph), node_(node), source_(&source) {}

  [[nodiscard]] const SceneGraph& getSceneGraph() const { return *graph_; }
  [[nodiscard]] NodeId getNode() const { return node_; }
  [[nodiscard]] const NodeType& getType() const { return graph_->getType(node_); }
  /// The X3D version of the node's file; 2.0 for VRML97.
  [[nodiscard]] double getVersion() const { return graph_->getDocument(node_).version; }

  [[nodiscard]] Value get(FieldIndex field) const { return source_->getValue({node_, field}); }
  /// An empty Value if the node has no such field.
  [[nodiscard]] Value get(std::string_view fieldName) const;
  [[nodiscard]] bool canChange(FieldIndex field) const {
    return source_->canChange({node_, field});
  }
  /// The node must be a timer.
  [[nodiscard]] TimerStart getTimerStart() const { return source_->getTimerStart(node_); }
  /// The built-in node in an SFNode field, if there is one.
  [[nodiscard]] std::optional<NodeReader> findChild(FieldIndex field) const;
  [[nodiscard]] NodeReader getNodeReader(NodeId node) const { return {*graph_, node, *source_}; }

  /// Reports "Type 'Name' <message>" at `field`, or at the node for `invalidField`. If it
  /// returns, the caller recovers as a browser would.
  void reportError(FieldIndex field, std::string code, std::string_view message,
                   std::string help = {}) const;
  /// Reports an error in this node that has its own location.
  void report(Diagnostic diagnostic) const { source_->report(node_, std::move(diagnostic)); }

 private:
  const SceneGraph* graph_;
  NodeId node_;
  FieldSource* source_;
};

/// Supplies initial values, and collects diagnostics.
class InitialFieldSource final : public FieldSource {
 public:
  explicit InitialFieldSource(const SceneGraph& graph) : graph_(&graph) {}

  [[nodiscard]] NodeReader getReader(NodeId node) { return {*graph_, node, *this}; }
  [[nodiscard]] Value getValue(FieldRef fieldRef) override;
  void report(NodeId node, Diagnostic diagnostic) override;

  /// Each has its node or field as the subject. May contain duplicates.
  std::vector<DeferredDiagnostic> deferredDiagnostics;

 private:
  const SceneGraph* graph_;
};

}  // namespace orrery
