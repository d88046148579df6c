// HAnimMotion (ISO/IEC 19774-2, clause 6): a timer, and a curve for each joint field that it sets.
#pragma once

#include <map>

#include "runtime/events/node_definition.hpp"

namespace orrery {

[[nodiscard]] inline bool isHumanoidMotion(const NodeType& type) {
  return getNodeKind(type) == NodeKind::timer && type.definition->fractionField == invalidField;
}

/// One entry of a humanoid's `motions`.
class MotionBinding {
 public:
  /// One for each HAnimMotion in `motions`.
  [[nodiscard]] static std::vector<MotionBinding> listAll(const NodeReader& humanoid);

  [[nodiscard]] NodeId getMotion() const { return motion_; }
  /// The index in `motions` and in `motionsEnabled`.
  [[nodiscard]] std::size_t getIndex() const { return index_; }
  /// The joint fields that have a channel, enabled or not.
  [[nodiscard]] std::vector<FieldRef> listTargets(const NodeReader& humanoid) const;
  /// Adds the motion's inputs, and its targets.
  void addAccess(const NodeReader& humanoid, AccessSet& accessSet) const;
  /// Adds the curves that apply if the motion and the humanoid receive no events.
  void addCurveBindings(const NodeReader& humanoid, std::vector<CurveBinding>& bindings) const;
  /// Makes the motion send its values to the humanoid's joints.
  void subscribe(Context& humanoid) const;

  /// The entry of `motionsEnabled`.
  [[nodiscard]] bool isEnabled(const NodeReader& anyNode) const;
  /// No node if the skeleton has no joint named `joint`.
  [[nodiscard]] FieldRef findJointField(const SceneGraph& graph, std::string_view joint,
                                        std::string_view field) const;

 private:
  using JointsByName = std::map<std::string, NodeId, std::less<>>;

  [[nodiscard]] static JointsByName collectJoints(const NodeReader& humanoid);

  NodeId motion_ = invalidNode;
  FieldRef motionsEnabled_;
  std::size_t index_ = 0;
  std::shared_ptr<const JointsByName> joints_;
};

/// The other motions of `humanoid` that set a joint field which `motion` sets.
[[nodiscard]] std::vector<NodeId> findConflictingMotions(const NodeReader& humanoid, NodeId motion);

[[nodiscard]] NodeDefinition makeHumanoidMotionDefinition();

}  // namespace orrery
