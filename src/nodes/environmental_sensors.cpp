// The Environmental Sensor component (ISO/IEC 19775-1, clause 22), LOD and LoadSensor.
#include <algorithm>
#include <glm/glm.hpp>
#include <utility>

#include "math/sensing.hpp"
#include "nodes/catalog.hpp"
#include "nodes/geo_frame.hpp"
#include "nodes/grouping.hpp"
#include "nodes/sensing.hpp"

namespace orrery {
namespace {

/// The fields of each region sensor start with some or all of these.
constexpr FieldList regionFields{
    "enabled center size isActive enterTime exitTime position_changed orientation_changed"};

/// For a sensor that reads a field of whichever viewpoint is bound.
void addViewpointFieldAccess(std::string_view name, SceneQueries& queries, AccessSet& accessSet) {
  accessSet.reads.append_range(queries.getRoutedViewpointFields(name));
}

/// A sensor that is active while something is in its box. It caches its fields, since it reads
/// them in every frame.
template <class Derived>
class RegionSensor : public PoseSensor<Derived> {
 public:
  static constexpr bool keepsOwnFields = true;

  // NOLINTNEXTLINE(bugprone-crtp-constructor-accessibility): subclasses inherit it.
  explicit RegionSensor(const NodeReader& reader)
      : region_{reader.get(regionFields("center")).vec3(), reader.get(regionFields("size")).vec3()},
        isEnabled_(reader.get(regionFields("enabled")).boolean()) {}

  void start(Context& context) override {
    instances_ = context.getInstances(context.getNode());
    sendsOrientation_ = context.isObservable(regionFields("orientation_changed"));
    PoseSensor<Derived>::start(context);
  }

  void receive(Context& context, FieldIndex field, const Value& value) override {
    if (field == regionFields("enabled")) isEnabled_ = value.boolean();
    if (field == regionFields("center")) region_.center = value.vec3();
    if (field == regionFields("size")) region_.size = value.vec3();
    PoseSensor<Derived>::receive(context, field, value);
  }

  void inject(Context& context, FieldIndex field, const Value& value) override {
    if (field == regionFields("isActive")) isActive_ = value.boolean();
    context.send(field, value);
  }

 protected:
  [[nodiscard]] const SensorBox& getRegion() const { return region_; }
  [[nodiscard]] bool isEnabled() const { return isEnabled_; }
  [[nodiscard]] bool isActive() const { return isActive_; }

  /// Whether the sensor is enabled and `predicate(space)` is true for an instance that is shown.
  template <class Predicate>
  [[nodiscard]] bool testInstances(const Context& context, Predicate predicate) const {
    return isEnabled_ && std::ranges::any_of(instances_, [&](const NodeInstance& instance) {
             return (instance.switchBranch == invalidIndex || isShown(context, instance)) &&
                    predicate(instance.space);
           });
  }

  void setActive(Context& context, bool isActive) {
    if (std::exchange(isActive_, isActive) == isActive) return;
    hasSentPose_ = false;
    context.send(regionFields("isActive"), Value(isActive));
    context.send(isActive ? regionFields("enterTime") : regionFields("exitTime"),
                 Value(context.getTickTime().getX3dTime()));
  }

  /// Sends the parts of the pose that have changed. Returns whether it sent the position.
  template <class ComputeAxes>
  bool sendPose(Context& context, const glm::dvec3& position, ComputeAxes computeAxes) {
    const bool isFirst = !std::exchange(hasSentPose_, true);
    const bool hasMoved = std::exchange(sentPosition_, position) != position || isFirst;
    if (hasMoved) context.sendVector(regionFields("position_changed"), position);
    if (!sendsOrientation_) return hasMoved;
    const glm::dmat3 axes = computeAxes();
    if (std::exchange(sentAxes_, axes) != axes || isFirst) {
      context.sendEventValue(
          regionFields("orientation_changed"),
          EventValue::fromQuaternion(computeSensorOrientation(glm::dmat4(axes))));
    }
    return hasMoved;
  }

 private:
  glm::dmat3 sentAxes_{1};
  glm::dvec3 sentPosition_{0};
  SensorBox region_;
  std::span<const NodeInstance> instances_;
  bool isEnabled_;
  bool isActive_ = false;
  bool hasSentPose_ = false;
  bool sendsOrientation_ = false;
};

template <bool isGeospatial>
class ProximitySensor final : public RegionSensor<ProximitySensor<isGeospatial>> {
 public:
  using Base = RegionSensor<ProximitySensor>;
  static constexpr bool keepsOwnFields = !isGeospatial;
  static constexpr FieldList fields{
      isGeospatial
          ? "enabled center size isActive enterTime exitTime position_changed orientation_changed "
            "centerOfRotation_changed geoCenter geoCoord_changed"
          : "enabled center size isActive enterTime exitTime position_changed orientation_changed "
            "centerOfRotation_changed"};

  explicit ProximitySensor(const NodeReader& reader) : Base(reader) {
    if constexpr (isGeospatial) geoFrame_ = std::make_shared<const GeoFrame>(reader);
  }

  static void addAccess(const NodeReader& reader, SceneQueries& queries, AccessSet& accessSet) {
    addInstanceAndViewerAccess(reader, queries, accessSet);
    addViewpointFieldAccess("centerOfRotation", queries, accessSet);
    if constexpr (isGeospatial) GeoFrame::addAccess(reader, queries, accessSet);
  }

  void start(Context& context) override {
    sendsCenter_ = context.hasListeners(fields("centerOfRotation_changed"));
    Base::start(context);
  }

  bool sense(Context& context) {
    if (deferToNextFrame(context)) return true;
    glm::dvec3 position(0);
    RowId sensorSpace = invalidRow;
    this->setActive(context, this->testInstances(context, [&](RowId space) {
      if (!locator_.update(context, space)) return false;
      sensorSpace = space;
      position = locator_.computePosition(context);
      return containsPoint(context, position);
    }));
    if (!this->isActive()) {
      sentCenter_.reset();
      return this->isEnabled();
    }
    [[maybe_unused]] const bool hasMoved =
        this->sendPose(context, position, [&] { return locator_.computeAxes(context); });
    if constexpr (isGeospatial) {
      if (hasMoved) {
        context.send(fields("geoCoord_changed"), Value(geoFrame_->computeCoordinates(position)));
      }
    }
    if (sendsCenter_) sendCenterOfRotation(context, sensorSpace);
    return true;
  }

 private:
  /// This sensor's events may move the viewer. That loop runs once per frame.
  bool deferToNextFrame(Context& context) {
    const double time = context.getTickTime().time;
    const NodeId viewpoint = context.getBoundViewpoint();
    const std::uint64_t revision = context.getViewerRevision();
    if (time == lastTime_ && viewpoint == lastViewpoint_ && revision != lastViewerRevision_ &&
        this->isActive()) {
      context.scheduleNextFrame();
      return true;
    }
    lastTime_ = time;
    lastViewpoint_ = viewpoint;
    lastViewerRevision_ = revision;
    return false;
  }

  bool containsPoint([[maybe_unused]] const Context& context, const glm::dvec3& point) {
    if constexpr (isGeospatial) {
      const NodeReader reader = context.getReader();
      if (geoFrame_->isStale(context)) geoFrame_ = std::make_shared<const GeoFrame>(reader);
      // X3D 3.3 renamed `geoCenter` to `center`, and kept both.
      const bool hasCenter = this->getRegion().center != glm::dvec3(0);
      const glm::dmat4 sensorFromRegion = geoFrame_->computeTangentFrame(
          reader, hasCenter ? fields("center") : fields("geoCenter"));
      return SensorBox{glm::dvec3(0), this->getRegion().size}.holds(glm::inverse(sensorFromRegion) *
                                                                    glm::dvec4(point, 1));
    } else {
      return this->getRegion().holds(point);
    }
  }

  void sendCenterOfRotation(Context& context, RowId sensorSpace) {
    glm::dvec4 point(0, 0, 0, 1);
    if (context.getBoundViewpoint() != invalidNode) {
      const NodeReader viewpoint = context.getReader().getNodeReader(context.getBoundViewpoint());
      const FieldIndex field = viewpoint.getType().find("centerOfRotation");
      point = viewpoint.getType().role == Role::matrix
                  ? GeoFrame(viewpoint).computeTangentFrame(viewpoint, field)[3]
                  : glm::dvec4(viewpoint.get(field).vec3(), 1);
    }
    const RowId viewerRow = context.getViewerRow();
    const std::optional<glm::dmat4> sensorFromParent = computeSpaceFromRow(
        context, sensorSpace,
        viewerRow == invalidRow ? invalidRow : context.getSceneGraph().rows[viewerRow].parent);
    if (!sensorFromParent) return;
    const glm::dvec3 center = *sensorFromParent * point;
    if (center != sentCenter_) context.send(fields("centerOfRotation_changed"), Value(center));
    sentCenter_ = center;
  }

  double lastTime_ = -1;
  std::uint64_t lastViewerRevision_ = 0;
  NodeId lastViewpoint_ = invalidNode;
  bool sendsCenter_ = false;
  ViewerLocator locator_;
  std::optional<glm::dvec3> sentCenter_;
  std::shared_ptr<const GeoFrame> geoFrame_;
};

class TransformSensor final : public RegionSensor<TransformSensor> {
 public:
  static constexpr FieldList fields{
      "enabled center size isActive enterTime exitTime position_changed orientation_changed "
      "targetObject"};

  explicit TransformSensor(const NodeReader& reader)
      : RegionSensor(reader), target_(findTarget(reader)) {}

  static void addAccess(const NodeReader& reader, SceneQueries& queries, AccessSet& accessSet) {
    addInstanceAccess(reader, queries, accessSet);
    for (const NodeInstance& instance : queries.getInstances(findTarget(reader))) {
      accessSet.poses.push_back(instance.space);
    }
  }

  void receive(Context& context, FieldIndex field, const Value& value) override {
    guardAccessSet(context, field, value);
    RegionSensor::receive(context, field, value);
  }

  bool sense(Context& context) {
    glm::dmat4 sensorFromTarget(1);
    setActive(context, testInstances(context, [&](RowId space) {
                return std::ranges::any_of(context.getInstances(target_),
                                           [&](const NodeInstance& target) {
                                             const std::optional<glm::dmat4> pose =
                                                 computeSpaceFromRow(context, space, target.space);
                                             if (pose) sensorFromTarget = *pose;
                                             return pose && getRegion().holds(sensorFromTarget[3]);
                                           });
              }));
    if (isActive()) {
      sendPose(context, sensorFromTarget[3], [&] { return glm::dmat3(sensorFromTarget); });
    }
    return isEnabled();
  }

 private:
  static NodeId findTarget(const NodeReader& reader) {
    const std::optional<NodeReader> target = reader.findChild(fields("targetObject"));
    return target ? target->getNode() : invalidNode;
  }

  NodeId target_;
};

class VisibilitySensor final : public RegionSensor<VisibilitySensor> {
 public:
  static constexpr FieldList fields{"enabled center size isActive enterTime exitTime"};

  using RegionSensor::RegionSensor;

  static void addAccess(const NodeReader& reader, SceneQueries& queries, AccessSet& accessSet) {
    addInstanceAndViewerAccess(reader, queries, accessSet);
    addViewpointFieldAccess("fieldOfView", queries, accessSet);
  }

  bool sense(Context& context) {
    setActive(context, testInstances(context, [&](RowId space) {
                const std::optional<glm::dmat4> viewerFromSensor =
                    computeViewerFromSpace(context, space);
                return viewerFromSensor &&
                       getViewVolume(context).mayIntersect(getRegion(), *viewerFromSensor);
              }));
    return isEnabled();
  }

 private:
  static ViewVolume getViewVolume(const Context& context) {
    constexpr double defaultFieldOfView = 0.7854;
    if (context.getBoundViewpoint() == invalidNode)
      return ViewVolume::perspective(defaultFieldOfView);
    const NodeReader viewpoint = context.getReader().getNodeReader(context.getBoundViewpoint());
    const FieldIndex field = viewpoint.getType().find("fieldOfView");
    const Value fieldOfView = viewpoint.get(field);
    const bool isOrthographic = viewpoint.getType().fields[field].type.multiple;
    if (!isOrthographic) return ViewVolume::perspective(fieldOfView.number());
    std::array<double, 4> edges{-1, -1, 1, 1};
    std::copy_n(fieldOfView.numbers().begin(), std::min(fieldOfView.numbers().size(), edges.size()),
                edges.begin());
    return ViewVolume::orthographic({edges[0], edges[1]}, {edges[2], edges[3]});
  }
};

class LevelOfDetail final : public PoseSensor<LevelOfDetail> {
 public:
  static constexpr FieldList fields{"children addChildren removeChildren level_changed"};
  static constexpr bool keepsOwnFields = false;
  static constexpr auto addAccess = addInstanceAndViewerAccess;

  void receive(Context& context, FieldIndex field, const Value& value) override {
    guardRows(context, field, value);
  }

  bool sense(Context& context) {
    if (!context.hasListeners(fields("level_changed"))) return false;
    for (const NodeInstance& instance : context.getInstances(context.getNode())) {
      if (!isShown(context, instance)) continue;
      const int level = computeLodLevel(context, context.getNode(), instance.space);
      if (std::exchange(level_, level) != level)
        context.send(fields("level_changed"), Value(level));
      break;
    }
    return true;
  }

 private:
  int level_ = -1;
};

/// Everything is loaded before frame 0, except an Inline whose `load` is false.
class LoadSensor final : public CopyableBehaviour<LoadSensor> {
 public:
  static constexpr FieldList fields{"enabled children isActive isLoaded loadTime progress"};

  void start(Context& context) override { activate(context); }
  void receive(Context& context, FieldIndex /*field*/, const Value& /*value*/) override {
    activate(context);
  }

  void tick(Context& context) override {
    if (!context.get(fields("isActive")).boolean()) return;
    context.send(fields("isActive"), Value(false));
    context.send(fields("progress"), Value(1.0));
    context.send(fields("isLoaded"), Value(true));
    context.send(fields("loadTime"), Value(context.getTickTime().getX3dTime()));
  }

 private:
  static void activate(Context& context) {
    const SceneGraph& graph = context.getSceneGraph();
    const std::span<const double> children = context.get(fields("children")).numbers();
    const bool hasUnloadedChild = std::ranges::any_of(children, [&](double reference) {
      const NodeId node = graph.resolveBuiltInNode(toNodeId(graph, reference));
      return node != invalidNode && graph.getType(node).role == Role::inlined &&
             !context.getReader().getNodeReader(node).get("load").boolean();
    });
    if (!context.get(fields("enabled")).boolean() || children.empty() || hasUnloadedChild) return;
    context.send(fields("isActive"), Value(true));
    context.scheduleThisFrame();
  }
};

template <class Sensor>
constexpr NodeDefinition makeSensorDefinition(std::string_view name) {
  return {.name = name,
          .fields = Sensor::fields,
          .phase = Phase::sense,
          .kind = NodeKind::environmentalSensor,
          .make = make<Sensor>,
          .accessSet = Sensor::addAccess,
          .keepsOwnFields = Sensor::keepsOwnFields,
          .located = true};
}

constexpr NodeDefinition makeLodDefinition() {
  NodeDefinition definition = makeSensorDefinition<LevelOfDetail>("LOD");
  definition.childFields = {"children"};
  definition.role = Role::selector;
  definition.kind = NodeKind::other;
  definition.guardsRows = true;
  return definition;
}

}  // namespace

Definitions getEnvironmentSensorDefinitions() {
  static constexpr std::array definitions{
      makeSensorDefinition<ProximitySensor<false>>("ProximitySensor"),
      makeSensorDefinition<ProximitySensor<true>>("GeoProximitySensor"),
      makeSensorDefinition<TransformSensor>("TransformSensor"),
      makeSensorDefinition<VisibilitySensor>("VisibilitySensor"),
      makeLodDefinition(),
      NodeDefinition{.name = "LoadSensor",
                     .fields = LoadSensor::fields,
                     .phase = Phase::prepare,
                     .kind = NodeKind::loadSensor,
                     .make = make<LoadSensor>},
  };
  return definitions;
}

}  // namespace orrery
