// Elliptic orbits. Positions are computed in orbit-inl.hpp.
#pragma once

#include <array>

namespace orrery {

struct OrbitalElements {
  double eccentricity;  ///< From 0 to below 1.
  double semiMajorAxis;
  double inclination;
  double ascendingNode;
  double argumentOfPeriapsis;
  double meanAnomaly;  ///< At `epoch`.
  double epoch;
  double period;
};

struct Orbit {
  explicit Orbit(const OrbitalElements& elements);

  double eccentricity;
  double period;
  double epoch;        ///< Within a period of 0.
  double meanAnomaly;  ///< At `epoch`, in [-π, π].
  /// The semi-major axis towards periapsis, and the semi-minor axis 90 degrees after it.
  std::array<double, 3> major;
  std::array<double, 3> minor;
};

}  // namespace orrery
