#include "nodes/geo_frame.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <glm/glm.hpp>

#include "base/strings.hpp"

namespace orrery {
namespace {

/// Returns false if `word` is not a geoSystem keyword.
bool applyGeoKeyword(GeoSystem& system, std::string_view word) {
  const double zone = word.starts_with('Z') ? parseNumber(word.substr(1)).value_or(0) : 0;
  if (word == "GD" || word == "GDC") {
    system.kind = GeoSystem::Kind::geodetic;
  } else if (word == "GC" || word == "GCC") {
    system.kind = GeoSystem::Kind::geocentric;
  } else if (word == "UTM") {
    system.kind = GeoSystem::Kind::utm;
  } else if (word == "longitude_first" || word == "easting_first") {
    system.swapsFirstTwo = true;
  } else if (word == "S") {
    system.isSouthern = true;
  } else if (zone >= 1 && zone <= 60 && zone == std::floor(zone)) {
    system.zone = static_cast<int>(zone);
  } else if (const auto ellipsoid = Ellipsoid::findByCode(word)) {
    system.ellipsoid = *ellipsoid;
  } else {
    return word == "N" || word == "latitude_first" || word == "northing_first";
  }
  return true;
}

GeoSystem readGeoSystem(const NodeReader& reader) {
  const FieldIndex field = reader.getType().find("geoSystem");
  const Value strings = reader.get(field);
  GeoSystem system;
  for (const std::string& text : strings.strings()) {
    for (const std::string_view word : split(text, " ,")) {
      if (word == "WGS84") {
        reader.reportError(field, "unsupported",
                           "measures heights from the geoid, which orrery does not model",
                           "give heights above the ellipsoid, and remove \"WGS84\"");
      } else if (!applyGeoKeyword(system, word)) {
        reader.reportError(
            field, "bad-value",
            fmt::format("has the unknown keyword '{}' in geoSystem", truncateText(word)),
            R"(examples are "GD" "WE", "UTM" "Z33" "S", and "GC")");
      }
    }
  }
  if (system.kind == GeoSystem::Kind::utm && system.zone == 0) {
    reader.reportError(field, "bad-value", "has no UTM zone in geoSystem",
                       R"(add one of "Z1" to "Z60")");
    system.zone = 1;
  }
  return system;
}

glm::dvec3 clampLatitude(const GeoSystem& system, const NodeReader& reader, FieldIndex field,
                         glm::dvec3 coordinates) {
  double& latitude = coordinates[system.swapsFirstTwo ? 1 : 0];
  if (system.kind == GeoSystem::Kind::geodetic && std::abs(latitude) > 90) {
    reader.reportError(field, "bad-value",
                       fmt::format("has the latitude {}, beyond a pole", latitude),
                       "latitude comes first, unless geoSystem has \"longitude_first\"");
    latitude = std::clamp(latitude, -90.0, 90.0);
  }
  return coordinates;
}

/// The coordinates of the node's GeoOrigin; no node if it has none.
FieldRef findGeoOriginField(const NodeReader& reader) {
  const auto origin = reader.findChild(reader.getType().find("geoOrigin"));
  if (!origin || origin->getType().name != "GeoOrigin") return {};
  return {origin->getNode(), origin->getType().find("geoCoords")};
}

}  // namespace

GeoFrame::GeoFrame(const NodeReader& reader)
    : system_(readGeoSystem(reader)), originField_(findGeoOriginField(reader)) {
  if (originField_.node == invalidNode) return;
  const NodeReader origin = reader.getNodeReader(originField_.node);
  const GeoSystem system = readGeoSystem(origin);
  originCoordinates_ = origin.get(originField_.field);
  const glm::dmat4 tangentFrame = system.computeGeocentricFromLocal(
      clampLatitude(system, origin, originField_.field, originCoordinates_.vec3()));
  origin_ = tangentFrame[3];
  if (origin.get("rotateYUp").boolean()) axes_ = tangentFrame;
}

void GeoFrame::addAccess(const NodeReader& reader, SceneQueries& /*queries*/,
                         AccessSet& accessSet) {
  if (const FieldRef fieldRef = findGeoOriginField(reader); fieldRef.node != invalidNode)
    accessSet.reads.push_back(fieldRef);
}

bool GeoFrame::isStale(const Context& context) const {
  return originField_.node != invalidNode && context.read(originField_) != originCoordinates_;
}

glm::dvec3 GeoFrame::validateCoordinates(const NodeReader& reader, FieldIndex field,
                                         glm::dvec3 coordinates) const {
  return clampLatitude(system_, reader, field, coordinates);
}

glm::dvec3 GeoFrame::fromGeocentric(const glm::dvec3& point) const {
  return glm::transpose(axes_) * (point - origin_);
}

glm::dvec3 GeoFrame::computeCoordinates(const glm::dvec3& point) const {
  return system_.fromGeocentric(axes_ * point + origin_);
}

glm::dmat4 GeoFrame::computeTangentFrame(const NodeReader& reader, FieldIndex field) const {
  const glm::dmat4 tangentFrame = system_.computeGeocentricFromLocal(
      validateCoordinates(reader, field, reader.get(field).vec3()));
  glm::dmat4 result(glm::transpose(axes_) * glm::dmat3(tangentFrame));
  result[3] = glm::dvec4(fromGeocentric(tangentFrame[3]), 1);
  return result;
}

}  // namespace orrery
