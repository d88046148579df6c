// Geospatial coordinates (ISO/IEC 19775-1, 25.2). Geocentric space has +Z through the north pole
// and +X through longitude 0.
#pragma once

#include <cstdint>
#include <glm/ext/matrix_double4x4.hpp>
#include <optional>
#include <string_view>

namespace orrery {

struct Ellipsoid {
  double radius = 6378137;
  double inverseFlattening = 298.257223563;

  /// Looks up a two-letter code of the standard.
  [[nodiscard]] static std::optional<Ellipsoid> findByCode(std::string_view code);
};

/// A spatial reference frame.
struct GeoSystem {
  enum class Kind : std::uint8_t {
    geodetic,  ///< Latitude and longitude in degrees, then height.
    utm,       ///< Northing, easting, height.
    geocentric,
  };

  Kind kind = Kind::geodetic;
  Ellipsoid ellipsoid{};
  bool swapsFirstTwo = false;
  int zone = 0;
  bool isSouthern = false;

  /// NaN for a latitude beyond a pole.
  [[nodiscard]] glm::dvec3 toGeocentric(const glm::dvec3& coordinates) const;
  [[nodiscard]] glm::dvec3 fromGeocentric(const glm::dvec3& point) const;
  /// The local tangent frame, with +X east, +Y up and -Z north.
  [[nodiscard]] glm::dmat4 computeGeocentricFromLocal(const glm::dvec3& coordinates) const;
};

/// Interpolates the direction from the Earth's centre spherically, and the distance linearly.
[[nodiscard]] glm::dvec3 interpolateGeocentric(const glm::dvec3& from, const glm::dvec3& to,
                                               double weight);

}  // namespace orrery
