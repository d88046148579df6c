// The Geospatial component (ISO/IEC 19775-1, clause 25), except its sensors.
#include <glm/gtc/quaternion.hpp>
#include <glm/gtc/type_ptr.hpp>

#include "nodes/bindable.hpp"
#include "nodes/catalog.hpp"
#include "nodes/geo_frame.hpp"
#include "nodes/grouping.hpp"
#include "nodes/interpolator.hpp"
#include "nodes/keyframes.hpp"

namespace orrery {
namespace {

struct GeoLocation {
  static constexpr FieldList fields{"localMatrix geoCoords children addChildren removeChildren"};

  static glm::dmat4 computeMatrix(const GeoFrame& frame, const NodeReader& reader) {
    return frame.computeTangentFrame(reader, fields("geoCoords"));
  }
};

struct GeoTransform {
  static constexpr FieldList fields{
      "localMatrix geoCenter translation rotation scale scaleOrientation "
      "children addChildren removeChildren"};

  /// F·T·R·SR·S·SR⁻¹·F⁻¹, arranged so that the Earth's radius cancels exactly when there is no
  /// rotation.
  static glm::dmat4 computeMatrix(const GeoFrame& frame, const NodeReader& reader) {
    const glm::dmat4 tangentFrame = frame.computeTangentFrame(reader, fields("geoCenter"));
    const glm::dmat3 axes(tangentFrame);
    const glm::dmat3 scaleAxes(reader.get(fields("scaleOrientation")).rotation());
    const glm::dvec3 scale = reader.get(fields("scale")).vec3();
    const glm::dmat3 stretch(scaleAxes[0] * scale.x, scaleAxes[1] * scale.y,
                             scaleAxes[2] * scale.z);
    const glm::dmat3 local =
        glm::dmat3(reader.get(fields("rotation")).rotation()) * stretch * glm::transpose(scaleAxes);
    const glm::dmat3 change = axes * (local - glm::dmat3(1)) * glm::transpose(axes);
    glm::dmat4 result(glm::dmat3(1) + change);
    const glm::dvec3 translation = reader.get(fields("translation")).vec3();
    result[3] = glm::dvec4(axes * translation - change * glm::dvec3(tangentFrame[3]), 1);
    return result;
  }
};

struct GeoViewpoint {
  static constexpr FieldList fields{
      "localMatrix position orientation set_bind isBound bindTime jump"};

  static glm::dmat4 computeMatrix(const GeoFrame& frame, const NodeReader& reader) {
    return frame.computeTangentFrame(reader, fields("position")) *
           glm::dmat4(reader.get(fields("orientation")).rotation());
  }
};

/// A row whose matrix `Kind` computes from the node's fields.
template <class Kind>
class GeoRow final : public CopyableBehaviour<GeoRow<Kind>> {
 public:
  static constexpr bool isViewpoint = std::is_same_v<Kind, GeoViewpoint>;

  /// Computing the matrix reports its errors before the run starts.
  explicit GeoRow(const NodeReader& reader) : frame_(reader) {
    Kind::computeMatrix(frame_, reader);
  }

  static void addAccess(const NodeReader& reader, SceneQueries& queries, AccessSet& result) {
    GeoFrame::addAccess(reader, queries, result);
    if constexpr (isViewpoint) addBindableAccess(BindFamily::viewpoint, reader, queries, result);
  }

  void start(Context& context) override {
    sendMatrix(context);
    if constexpr (isViewpoint) startBindable(context, BindFamily::viewpoint);
  }

  void receive(Context& context, FieldIndex field, const Value& value) override {
    if constexpr (isViewpoint) {
      if (field == Kind::fields("set_bind")) {
        return setBind(context, BindFamily::viewpoint, value.boolean());
      }
    } else if (field >= Kind::fields("children")) {
      return guardRows(context, field, value);
    }
    sendMatrix(context);
  }

  void tick(Context& context) override {
    if (!frame_.isStale(context)) return;
    frame_ = GeoFrame(context.getReader());
    sendMatrix(context);
  }

 private:
  void sendMatrix(Context& context) const {
    const glm::dmat4 matrix = Kind::computeMatrix(frame_, context.getReader());
    context.send(Kind::fields("localMatrix"), Value(std::span(glm::value_ptr(matrix), 16)));
  }

  GeoFrame frame_;
};

template <class Kind>
constexpr NodeDefinition makeGeoRowDefinition(std::string_view name) {
  constexpr bool isGroup = !GeoRow<Kind>::isViewpoint;
  return {.name = name,
          .fields = Kind::fields,
          .extraFields = "out SFMatrix4d localMatrix",
          .childFields = {isGroup ? "children" : ""},
          .role = Role::matrix,
          .phase = Phase::sense,  // For the tick that follows a move of the GeoOrigin.
          .kind = isGroup ? NodeKind::other : NodeKind::bindable,
          .make = make<GeoRow<Kind>>,
          .accessSet = GeoRow<Kind>::addAccess,
          .guardsRows = isGroup};
}

class GeoSampler {
 public:
  static constexpr FieldList fields{"set_fraction value_changed key keyValue geovalue_changed"};

  explicit GeoSampler(const NodeReader& reader)
      : frame_(reader), frames_(reader, fields("key"), fields("keyValue")) {
    for (std::size_t key = 0; key < frames_.getKeys().size(); ++key) {
      const glm::dvec3 coordinates =
          frame_.validateCoordinates(reader, fields("keyValue"), toVec3(frames_.getValue(key)));
      points_.push_back(frame_.getSystem().toGeocentric(coordinates));
    }
  }

  static Curve buildCurve(const NodeReader& reader) {
    GeoSampler sampler(reader);
    if (sampler.points_.empty()) return {};
    return Curve::makeFunction(
        [sampler = std::move(sampler)](double fraction) {
          const glm::dvec3 point =
              sampler.frame_.fromGeocentric(sampler.interpolatePoints(fraction));
          return Curve::Sample{point.x, point.y, point.z};
        },
        3);
  }

  [[nodiscard]] bool isStale(const Context& context) const { return frame_.isStale(context); }

  void send(Context& context, const Value& fraction) const {
    if (points_.empty()) return;
    const glm::dvec3 point = interpolatePoints(fraction.number());
    context.send(fields("value_changed"), Value(frame_.fromGeocentric(point)));
    context.send(fields("geovalue_changed"), Value(frame_.getSystem().fromGeocentric(point)));
  }

 private:
  [[nodiscard]] glm::dvec3 interpolatePoints(double fraction) const {
    const auto [from, to, weight] = findKeys(frames_.getKeys(), fraction);
    return interpolateGeocentric(points_[from], points_[to], weight);
  }

  GeoFrame frame_;
  Keyframes frames_;
  std::vector<glm::dvec3> points_;
};

constexpr NodeDefinition makeGeoInterpolatorDefinition() {
  NodeDefinition definition = makeInterpolatorDefinition<GeoSampler>(
      "GeoPositionInterpolator", GeoSampler::fields, GeoSampler::buildCurve);
  definition.accessSet = GeoFrame::addAccess;
  return definition;
}

}  // namespace

Definitions getGeospatialDefinitions() {
  static constexpr std::array definitions{
      makeGeoRowDefinition<GeoLocation>("GeoLocation"),
      makeGeoRowDefinition<GeoTransform>("GeoTransform"),
      makeGeoRowDefinition<GeoViewpoint>("GeoViewpoint"),
      makeGeoInterpolatorDefinition(),
  };
  return definitions;
}

}  // namespace orrery
