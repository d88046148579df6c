#include "math/geodesy.hpp"

#include <GeographicLib/Geocentric.hpp>
#include <GeographicLib/TransverseMercator.hpp>
#include <array>
#include <glm/glm.hpp>

#include "math/interpolation.hpp"

namespace orrery {
namespace {

constexpr double utmScale = 0.9996;

GeographicLib::Geocentric makeGeocentricConverter(const GeoSystem& system) {
  return {system.ellipsoid.radius, 1 / system.ellipsoid.inverseFlattening};
}

GeographicLib::TransverseMercator makeProjection(const GeoSystem& system) {
  return {system.ellipsoid.radius, 1 / system.ellipsoid.inverseFlattening, utmScale};
}

double getCentralMeridian(const GeoSystem& system) { return 6.0 * system.zone - 183; }

/// The northing and easting of the point where the central meridian crosses the equator.
glm::dvec3 getFalseOrigin(const GeoSystem& system) { return {system.isSouthern ? 1e7 : 0, 5e5, 0}; }

glm::dvec3 applyAxisOrder(const GeoSystem& system, const glm::dvec3& v) {
  return system.swapsFirstTwo ? glm::dvec3(v.y, v.x, v.z) : v;
}

glm::dvec3 convertPointToGeodetic(const GeoSystem& system, const glm::dvec3& point) {
  glm::dvec3 geodetic;
  makeGeocentricConverter(system).Reverse(point.x, point.y, point.z, geodetic.x, geodetic.y,
                                          geodetic.z);
  return geodetic;
}

/// Latitude, longitude and height.
glm::dvec3 convertToGeodetic(const GeoSystem& system, const glm::dvec3& coordinates) {
  if (system.kind == GeoSystem::Kind::geocentric)
    return convertPointToGeodetic(system, coordinates);
  glm::dvec3 geodetic = applyAxisOrder(system, coordinates);
  if (system.kind == GeoSystem::Kind::utm) {
    const glm::dvec3 grid = geodetic - getFalseOrigin(system);
    makeProjection(system).Reverse(getCentralMeridian(system), grid.y, grid.x, geodetic.x,
                                   geodetic.y);
  }
  return geodetic;
}

}  // namespace

std::optional<Ellipsoid> Ellipsoid::findByCode(std::string_view code) {
  struct Entry {
    std::string_view code;
    Ellipsoid ellipsoid;
  };
  static constexpr std::array<Entry, 23> table{{
      {"AA", {6377563.396, 299.3249646}},
      {"AM", {6377340.189, 299.3249646}},
      {"AN", {6378160, 298.25}},
      {"BN", {6377483.865, 299.1528128}},
      {"BR", {6377397.155, 299.1528128}},
      {"CC", {6378206.4, 294.9786982}},
      {"CD", {6378249.145, 293.465}},
      {"EA", {6377276.345, 300.8017}},
      {"EB", {6377298.556, 300.8017}},
      {"EC", {6377301.243, 300.8017}},
      {"ED", {6377295.664, 300.8017}},
      {"EE", {6377304.063, 300.8017}},
      {"EF", {6377309.613, 300.8017}},
      {"FA", {6378155, 298.3}},
      {"HE", {6378200, 298.3}},
      {"HO", {6378270, 297}},
      {"ID", {6378160, 298.247}},
      {"IN", {6378388, 297}},
      {"KA", {6378245, 298.3}},
      {"RF", {6378137, 298.257222101}},
      {"SA", {6378160, 298.25}},
      {"WD", {6378135, 298.26}},
      {"WE", {}},
  }};
  for (const Entry& entry : table) {
    if (entry.code == code) return entry.ellipsoid;
  }
  return std::nullopt;
}

glm::dvec3 GeoSystem::toGeocentric(const glm::dvec3& coordinates) const {
  return kind == Kind::geocentric ? coordinates
                                  : glm::dvec3(computeGeocentricFromLocal(coordinates)[3]);
}

glm::dvec3 GeoSystem::fromGeocentric(const glm::dvec3& point) const {
  if (kind == Kind::geocentric) return point;
  const glm::dvec3 geodetic = convertPointToGeodetic(*this, point);
  if (kind == Kind::geodetic) return applyAxisOrder(*this, geodetic);
  glm::dvec3 grid = geodetic;
  makeProjection(*this).Forward(getCentralMeridian(*this), geodetic.x, geodetic.y, grid.y, grid.x);
  return applyAxisOrder(*this, grid + getFalseOrigin(*this));
}

glm::dmat4 GeoSystem::computeGeocentricFromLocal(const glm::dvec3& coordinates) const {
  const glm::dvec3 geodetic = convertToGeodetic(*this, coordinates);
  glm::dvec3 point;
  std::vector<double> axes(9);  // Row-major; the columns are east, north and up.
  makeGeocentricConverter(*this).Forward(geodetic.x, geodetic.y, geodetic.z, point.x, point.y,
                                         point.z, axes);
  const auto getAxis = [&](std::size_t i) {
    return glm::dvec4(axes[i], axes[i + 3], axes[i + 6], 0);
  };
  return {getAxis(0), getAxis(2), -getAxis(1),
          glm::dvec4(kind == Kind::geocentric ? coordinates : point, 1)};
}

glm::dvec3 interpolateGeocentric(const glm::dvec3& from, const glm::dvec3& to, double weight) {
  const double start = glm::length(from);
  const double end = glm::length(to);
  if (weight == 0 || weight == 1 || start == 0 || end == 0) return glm::mix(from, to, weight);
  return interpolateDirections(from, to, weight) * glm::mix(start, end, weight);
}

}  // namespace orrery
