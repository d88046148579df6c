// The singular value decomposition of a 3 by 3 matrix. All other decompositions derive from it.
#pragma once

#include <glm/ext/matrix_double3x3.hpp>
#include <glm/ext/quaternion_double.hpp>

namespace orrery {

/// The matrix `outer * scale * inverse(axes)`: a singular value decomposition, except that a
/// reflection is represented by a negative scale. `axes` is X3D's scaleOrientation.
struct Factors {
  glm::dquat outer{1, 0, 0, 0};
  glm::dvec3 scale{1};
  glm::dquat axes{1, 0, 0, 0};
};

/// Returns the decomposition nearest to `previous`, so that continuous motion has continuous
/// factors. `axes` equals `previous.axes` exactly if that is still valid.
[[nodiscard]] Factors computeSingularFactors(const glm::dmat3& matrix,
                                             const Factors& previous = {});

}  // namespace orrery
