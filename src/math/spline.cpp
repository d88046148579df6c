#include "math/spline.hpp"

#include <algorithm>
#include <cmath>
#include <glm/gtc/quaternion.hpp>
#include <optional>

#include "math/rotation.hpp"

namespace orrery {
namespace {

/// Element `index` of a list of `width` numbers each, padded with zeros.
glm::dvec3 getPaddedElement(std::span<const double> numbers, std::size_t width, std::size_t index) {
  glm::dvec3 element(0);
  std::copy_n(&numbers[index * width], width, &element.x);
  return element;
}

class SplineTangents {
 public:
  explicit SplineTangents(const SplineKeys& spline)
      : spline_(spline), last_(spline.keys.size() - 1) {
    const std::size_t givenCount = spline.velocities.size() / spline.width;
    if (givenCount == 2 || givenCount == last_ + 1) velocityCount_ = givenCount;
    isLoop_ = spline.closed && velocityCount_ == 0 && last_ > 1 && getValue(0) == getValue(last_);
    for (std::size_t i = 0; i < last_; ++i)
      pathLength_ += glm::distance(getValue(i), getValue(i + 1));
  }

  /// The outgoing and the incoming tangent.
  [[nodiscard]] std::pair<glm::dvec3, glm::dvec3> computeTangents(std::size_t key) const {
    const bool isEnd = key == 0 || key == last_;
    if (isEnd && !isLoop_) {
      const glm::dvec3 tangent = findGivenVelocity(key).value_or(glm::dvec3(0));
      return {tangent, tangent};
    }
    const std::size_t before = isEnd ? last_ - 1 : key - 1;
    const std::size_t after = isEnd ? 1 : key + 1;
    const glm::dvec3 tangent =
        findGivenVelocity(key).value_or((getValue(after) - getValue(before)) / 2.0);
    const double intervalBefore = spline_.keys[before + 1] - spline_.keys[before];
    const double intervalAfter = spline_.keys[after] - spline_.keys[after - 1];
    const double meanInterval = (intervalBefore + intervalAfter) / 2;
    if (meanInterval == 0) return {tangent, tangent};
    return {tangent * (intervalBefore / meanInterval), tangent * (intervalAfter / meanInterval)};
  }

 private:
  [[nodiscard]] glm::dvec3 getValue(std::size_t key) const {
    return getPaddedElement(spline_.values, spline_.width, key);
  }

  [[nodiscard]] std::optional<glm::dvec3> findGivenVelocity(std::size_t key) const {
    const bool forEveryKey = velocityCount_ == last_ + 1;
    if (velocityCount_ == 0 || (!forEveryKey && key != 0 && key != last_)) return std::nullopt;
    const glm::dvec3 velocity =
        getPaddedElement(spline_.velocities, spline_.width, std::min(key, velocityCount_ - 1));
    const double speed = glm::length(velocity);
    return spline_.normalizeVelocity && speed > 0 ? velocity * (pathLength_ / speed) : velocity;
  }

  SplineKeys spline_;
  std::size_t last_;
  std::size_t velocityCount_ = 0;
  double pathLength_ = 0;
  bool isLoop_ = false;
};

/// The axis times half the angle, along the shorter arc.
glm::dvec3 computeRotationLogarithm(const glm::dquat& rotation) {
  const glm::dvec3 axis(rotation.x, rotation.y, rotation.z);
  const double sine = glm::length(axis);
  if (sine == 0) return axis;
  return axis * ((rotation.w < 0 ? -1 : 1) * std::atan2(sine, std::abs(rotation.w)) / sine);
}

glm::dquat computeSquadControl(const glm::dquat& before, const glm::dquat& current,
                               const glm::dquat& after) {
  const glm::dquat inverse = glm::conjugate(current);
  const glm::dvec3 logarithm =
      (computeRotationLogarithm(inverse * before) + computeRotationLogarithm(inverse * after)) /
      -4.0;
  return current * toQuaternion(std::array{logarithm.x, logarithm.y, logarithm.z,
                                           2 * glm::length(logarithm)});
}

}  // namespace

Curve buildSpline(const SplineKeys& spline) {
  const SplineTangents tangents(spline);
  const std::size_t width = spline.width;
  std::vector<double> outTangents(spline.keys.size() * width);
  std::vector<double> inTangents(outTangents.size());
  for (std::size_t key = 0; key < spline.keys.size(); ++key) {
    const auto [out, in] = tangents.computeTangents(key);
    std::copy_n(&out.x, width, &outTangents[key * width]);
    std::copy_n(&in.x, width, &inTangents[key * width]);
  }
  return Curve::makeHermite(spline.keys, spline.values, outTangents, inTangents, width);
}

Curve buildSquad(std::span<const double> keys, std::span<const double> axisAngles, bool closed) {
  const std::size_t last = keys.size() - 1;
  std::vector<glm::dquat> rotations;
  for (std::size_t i = 0; i <= last; ++i) {
    rotations.push_back(toQuaternion(axisAngles.subspan(4 * i).first<4>()));
  }
  std::vector<glm::dquat> controls = rotations;
  for (std::size_t i = 1; i < last; ++i) {
    controls[i] = computeSquadControl(rotations[i - 1], rotations[i], rotations[i + 1]);
  }
  if (closed && last > 1) {
    for (const std::size_t end : {std::size_t{0}, last}) {
      controls[end] = computeSquadControl(rotations[last - 1], rotations[end], rotations[1]);
    }
  }
  return Curve::makeFunction(
      [times = std::vector(keys.begin(), keys.end()), rotations = std::move(rotations),
       controls = std::move(controls)](double fraction) {
        const auto [from, to, weight] = findKeys(times, fraction);
        const glm::dquat q =
            slerp(slerp(rotations[from], rotations[to], weight),
                  slerp(controls[from], controls[to], weight), 2 * weight * (1 - weight));
        return Curve::Sample{q.x, q.y, q.z, q.w};
      },
      4);
}

}  // namespace orrery
