#include "math/orbit.hpp"

#include <cmath>
#include <numbers>

namespace orrery {

Orbit::Orbit(const OrbitalElements& elements)
    : eccentricity(elements.eccentricity),
      period(elements.period),
      epoch(std::remainder(elements.epoch, elements.period)),
      meanAnomaly(std::remainder(elements.meanAnomaly, 2 * std::numbers::pi)) {
  const auto rotateAxis = [&](double x, double y) {
    const auto rotate = [](double& a, double& b, double angle) {
      const double oldA = a;
      a = oldA * std::cos(angle) - b * std::sin(angle);
      b = oldA * std::sin(angle) + b * std::cos(angle);
    };
    double z = 0;
    rotate(x, y, elements.argumentOfPeriapsis);
    rotate(y, z, elements.inclination);
    rotate(x, y, elements.ascendingNode);
    return std::array{x, y, z};
  };
  major = rotateAxis(elements.semiMajorAxis, 0);
  minor =
      rotateAxis(0, elements.semiMajorAxis * std::sqrt((1 - eccentricity) * (1 + eccentricity)));
}

}  // namespace orrery
