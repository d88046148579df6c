// What orrery defines for a node type in addition to the standard's field table.
#pragma once

#include <type_traits>

#include "math/curve.hpp"
#include "runtime/events/behaviour.hpp"

namespace orrery {

/// Field names separated by single spaces. `fields("loop")` is that field's index, at compile time.
struct FieldList {
  std::string_view names{};

  consteval FieldIndex operator()(std::string_view name) const {
    FieldIndex index = 0;
    for (std::string_view rest = names; rest.substr(0, rest.find(' ')) != name; ++index) {
      if (!rest.contains(' ')) throw std::invalid_argument("no such field");
      rest.remove_prefix(rest.find(' ') + 1);
    }
    return index;
  }
};

/// What a behaviour accesses besides its own fields. The cascade contains only the dependency
/// closure of the request, so anything omitted here cannot be read or written.
struct AccessSet {
  /// Fields whose current values it reads. Listing a behaviour's field makes that behaviour run.
  std::vector<FieldRef> reads;
  /// Fields that it sends events to. If one of them is in the closure, so is this node.
  std::vector<FieldRef> writes;
  std::vector<RowId> poses;  ///< Rows whose poses it reads; `invalidRow` is allowed.
  bool viewer = false;       ///< It reads the viewer's pose.
  bool changesRows = false;  ///< It can modify the scene's roots, so it is in every closure.
  /// Further fields that it accesses, which another node's AccessSet declares to the planner.
  std::shared_ptr<const AccessSet> shared;
};

/// Planner queries that are available while an AccessSet is computed.
class SceneQueries {
 public:
  virtual ~SceneQueries() = default;
  /// As `Context::getInstances` and `Context::getSwitchBranch`.
  [[nodiscard]] virtual std::span<const NodeInstance> getInstances(NodeId node) = 0;
  [[nodiscard]] virtual const SwitchBranch& getSwitchBranch(std::uint32_t index) = 0;
  /// The real nodes of a built-in type, in file order.
  [[nodiscard]] virtual std::span<const NodeId> getNodesOfType(std::string_view typeName) = 0;
  /// The ROUTEs and links that end at `node`, as indices of `SceneGraph::routes`.
  [[nodiscard]] virtual std::span<const std::uint32_t> getRoutesInto(NodeId node) = 0;
  /// The viewpoint fields named `name` that are the target of a ROUTE or link.
  [[nodiscard]] virtual std::span<const FieldRef> getRoutedViewpointFields(
      std::string_view name) = 0;

  /// Scratch storage that all nodes of one type share while their access sets are computed.
  [[nodiscard]] std::any& notes(std::string_view typeName) { return scratchByType_[typeName]; }

 private:
  std::unordered_map<std::string_view, std::any> scratchByType_;
};

/// The interval in which a node generates events, for the default duration of a run.
struct Activity {
  /// In seconds after frame 0; `nullopt` if only an event starts the node.
  std::optional<double> start{};
  double length = 0;
};

/// A field that is `curve` of the TimerFunction of the node `clock`, without a ROUTE.
struct CurveBinding {
  FieldRef target;
  NodeId clock;
  Curve curve;
};

/// A timer whose fraction passes through zero or more stateless interpolators.
struct CurveChain {
  static constexpr std::size_t maxLength = 4;

  NodeId timer = invalidNode;
  std::uint32_t length = 0;
  std::array<const Curve*, maxLength> curves{};  ///< In reverse order of evaluation.
};

/// A follower whose only input is `input`, and whose output is stored in `target`.
struct FollowerChain {
  CurveChain input;
  NodeId follower;
  FieldRef target;
};

/// The role of a node type in the event model.
enum class NodeKind : std::uint8_t {
  other,
  timer,                ///< TimeSensor (which includes glTF animations) and HAnimMotion.
  interpolator,         ///< Stateless; has `fractionInput` and `valueOutput`.
  sequencer,            ///< Has `fractionInput` and `valueOutput`.
  follower,             ///< Has `followerInput` and `followerOutput`.
  eventUtility,         ///< Filters, toggles and triggers.
  touchSensor,          ///< TouchSensor and GeoTouchSensor.
  dragSensor,           ///< PlaneSensor, CylinderSensor and SphereSensor.
  keySensor,            ///< KeySensor.
  stringSensor,         ///< StringSensor.
  environmentalSensor,  ///< Proximity, visibility and transform sensors.
  loadSensor,
  bindable,
  humanoid,
  script,
};

inline constexpr FieldIndex fractionInput = 0;
inline constexpr FieldIndex valueOutput = 1;
inline constexpr FieldIndex followerInput = 0;
inline constexpr FieldIndex followerOutput = 1;

struct NodeDefinition {
  std::string_view name;
  /// The fields of the behaviour, which come first in the type, in this order.
  FieldList fields{};
  /// The fields that the Role reads, which come next.
  FieldList poseFields{};
  /// Fields that the standard lacks, in the syntax of standard_nodes.inc.
  std::string_view extraFields{};
  /// The fields whose nodes are in this node's coordinate space.
  FieldList childFields{};
  Role role = Role::none;
  Phase phase = Phase::time;
  NodeKind kind = NodeKind::other;

  /// Reads and validates the node. Called only if the node is in the dependency closure.
  std::unique_ptr<Behaviour> (*make)(const NodeReader&) = nullptr;
  /// For a follower: one behaviour that runs all of `chains`, which have the same timer and node
  /// type. It receives the timer's fraction at `followerInput`.
  std::unique_ptr<Behaviour> (*makeArray)(const NodeReader&,
                                          std::span<const FollowerChain> chains) = nullptr;
  /// For an interpolator whose chains can be lifted out of the cascade. It may read the fields in
  /// its AccessSet.
  Curve (*curve)(const NodeReader&) = nullptr;
  /// Everything that it writes, provided that no event changes its fields or those that it reads.
  /// These bindings can be lifted too.
  std::vector<CurveBinding> (*drives)(const NodeReader&) = nullptr;
  /// Called for every node of the type, whether or not it is in the dependency closure.
  void (*accessSet)(const NodeReader&, SceneQueries&, AccessSet&) = nullptr;
  /// Not used for timers.
  Activity (*activity)(const NodeReader&, double epoch, TimerStart) = nullptr;

  /// Set for every timer.
  TimerDescription (*describeTimer)(const NodeReader&) = nullptr;
  /// For a timer: the output that sends its fraction, if it has one.
  FieldIndex fractionField = invalidField;

  /// An inputOutput field with an index below this sends only the events that it receives.
  FieldIndex echoedFields = 0;
  /// An inputOutput field that the behaviour modifies without an event at that field.
  FieldIndex selfModifiedField = invalidField;
  /// The behaviour stores all of its state and never calls `Context::get`, which saves slots.
  bool keepsOwnFields = false;
  /// The behaviour calls `getInstances`.
  bool located = false;
  /// The node has `field` declarations, all of which belong to the behaviour.
  bool declaresFields = false;
  /// An event could add or remove rows, so the behaviour is in every dependency closure if the
  /// node is in the hierarchy and can receive such an event.
  bool guardsRows = false;
  /// If not empty, what the node's outputs depend on and orrery does not simulate.
  std::string_view unsimulated{};
};

/// `NodeKind::other` for a PROTO instance, an unknown node and a node that only stores data.
[[nodiscard]] inline NodeKind getNodeKind(const NodeType& type) {
  return type.definition == nullptr ? NodeKind::other : type.definition->kind;
}

[[nodiscard]] constexpr bool isPointingSensor(NodeKind kind) {
  return kind == NodeKind::touchSensor || kind == NodeKind::dragSensor;
}

/// Whether only external events, which represent a pointer or a keyboard, trigger the node.
[[nodiscard]] constexpr bool isInputSensor(NodeKind kind) {
  return isPointingSensor(kind) || kind == NodeKind::keySensor || kind == NodeKind::stringSensor;
}

/// `timer` must be of `NodeKind::timer`.
[[nodiscard]] inline TimerDescription describeTimer(const NodeReader& timer) {
  return timer.getType().definition->describeTimer(timer);
}

/// The SFMatrix4 field that is the local matrix of a row of `Role::matrix`. It is either a pose
/// field, which may be constant, or an output of the behaviour.
[[nodiscard]] inline FieldIndex getMatrixField(const NodeType& type) {
  return type.poseFields != 0 ? type.getPoseField(0) : 0;
}

/// `NodeDefinition::make` for a behaviour that is constructed from a NodeReader, or by default.
template <class Concrete>
std::unique_ptr<Behaviour> make([[maybe_unused]] const NodeReader& reader) {
  if constexpr (std::is_constructible_v<Concrete, const NodeReader&>) {
    return std::make_unique<Concrete>(reader);
  } else {
    return std::make_unique<Concrete>();
  }
}

}  // namespace orrery
