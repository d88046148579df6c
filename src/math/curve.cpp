#include "math/curve.hpp"

#include <algorithm>
#include <cmath>
#include <limits>

#include "math/rotation.hpp"

namespace orrery {
namespace {

constexpr double infinity = std::numeric_limits<double>::infinity();

/// 0 for the key 0, which a timer produces exactly.
double getKeyTolerance(double key) {
  return key == 0 ? 0 : keyTolerance * std::max(1.0, std::abs(key));
}

/// The last fraction at which the first key's own value applies.
double getFirstKeyEnd(std::span<const double> keys) {
  return keys.size() > 1 && keys[0] == keys[1] ? keys[0] + getKeyTolerance(keys[0]) : keys[0];
}

auto makeLinearFill(std::span<const double> values, std::size_t width) {
  return [values, width](std::size_t from, std::size_t to, double* out) {
    for (std::size_t i = 0; i < width; ++i) {
      out[i] = values[from * width + i];
      out[width + i] = values[to * width + i] - out[i];
    }
  };
}

}  // namespace

Curve::Curve(const Curve& other, std::pmr::memory_resource& memory) : segments_(&memory) {
  *this = other;
}

/// `fill(from, to, coefficients)` writes the segment between two keys, or a constant one if
/// `from == to`.
template <class Fill>
Curve Curve::buildSegments(Kind kind, std::size_t width, std::span<const double> keys, bool isStep,
                           Fill fill) {
  Curve curve;
  if (keys.empty()) return curve;
  const std::size_t stride = getSegmentStride(kind, width);
  curve.kind_ = kind;
  curve.width_ = static_cast<std::uint8_t>(width);
  // Each additional segment before a discontinuity replaces an omitted one of length 0.
  curve.segments_.resize(keys.size() * stride + 1);
  double lastStart = -infinity;
  const auto addSegment = [&](double start, double length, std::size_t from, std::size_t to) {
    double* segment = &curve.segments_[curve.segmentCount_++ * stride];
    segment[0] = lastStart = start;
    segment[1] = length;
    fill(from, to, segment + 2);
  };

  // Starts must increase even if keys do not, because the kernel searches them.
  double minStart = -infinity;
  std::size_t first = 0;
  if (keys.size() > 1 && (isStep || !(keys[0] < keys[1]))) {
    addSegment(keys[0], 1, 0, 0);
    minStart = std::nextafter(getFirstKeyEnd(keys), infinity);
    first = 1;
  }
  for (std::size_t i = first; i < keys.size(); ++i) {
    const bool isLast = i + 1 == keys.size();
    const double start = std::max(keys[i], minStart);
    if (!isLast && !(start < keys[i + 1])) continue;
    const bool isConstant = isStep || isLast;
    const double earlyStart = keys[i] - getKeyTolerance(keys[i]);
    const bool startsEarly =
        i > 0 && (isStep || keys[i - 1] == keys[i]) && lastStart < earlyStart && earlyStart < start;
    if (startsEarly) addSegment(earlyStart, 1, i, i);
    if (!isConstant) {
      addSegment(start, keys[i + 1] - start, i, i + 1);
    } else if (!startsEarly) {
      addSegment(start, 1, i, i);
    }
    if (!isLast) minStart = keys[i + 1];
  }
  curve.segments_.resize(curve.segmentCount_ * stride + 1);
  curve.segments_.back() = infinity;
  return curve;
}

// Separate loops over the keys let the processor overlap the latencies of their square roots,
// divisions and trigonometric functions.
Curve Curve::buildSlerp(std::span<const double> keys, std::span<const double> quaternions,
                        bool isStep) {
  constexpr std::size_t stride = getSegmentStride(Kind::slerp, 4);
  const auto copyEnds = [&](std::size_t from, std::size_t to, double* out) {
    std::copy_n(&quaternions[4 * from], 4, out);
    std::copy_n(&quaternions[4 * to], 4, out + 4);
    out[8] = from == to ? 0 : 1;
  };
  Curve curve = buildSegments(Kind::slerp, 4, keys, isStep, copyEnds);
  for (std::size_t segment = 0; segment < curve.segmentCount_; ++segment) {
    double* terms = &curve.segments_[segment * stride + 2];
    const auto readQuaternion = [](const double* q) { return glm::dquat(q[3], q[0], q[1], q[2]); };
    const Arc arc = terms[8] == 0 ? Arc{{0, 0, 0, 0}, 0}
                                  : computeArc(readQuaternion(terms), readQuaternion(terms + 4));
    terms[4] = arc.across.x;
    terms[5] = arc.across.y;
    terms[6] = arc.across.z;
    terms[7] = arc.across.w;
    terms[8] = arc.angle;
  }
  return curve;
}

Curve Curve::makeLinear(std::span<const double> keys, std::span<const double> values,
                        std::size_t width) {
  return buildSegments(Kind::linear, width, keys, false, makeLinearFill(values, width));
}

Curve Curve::makeStep(std::span<const double> keys, std::span<const double> values,
                      std::size_t width) {
  if (width == 4) return buildSlerp(keys, values, true);
  return buildSegments(Kind::linear, width, keys, true, makeLinearFill(values, width));
}

Curve Curve::makeHermite(std::span<const double> keys, std::span<const double> values,
                         std::span<const double> outTangents, std::span<const double> inTangents,
                         std::size_t width) {
  return buildSegments(Kind::cubic, width, keys, false,
                       [&](std::size_t from, std::size_t to, double* out) {
                         for (std::size_t i = 0; i < width; ++i) {
                           out[i] = values[from * width + i];
                           if (from == to) continue;
                           const double delta = values[to * width + i] - out[i];
                           const double startSlope = outTangents[from * width + i];
                           const double endSlope = inTangents[to * width + i];
                           out[width + i] = startSlope;
                           out[2 * width + i] = 3 * delta - 2 * startSlope - endSlope;
                           out[3 * width + i] = startSlope + endSlope - 2 * delta;
                         }
                       });
}

Curve Curve::makeSlerp(std::span<const double> keys, std::span<const double> axisAngles) {
  std::array<std::byte, 4096> buffer;
  std::pmr::monotonic_buffer_resource memory(buffer.data(), buffer.size());
  std::pmr::vector<double> quaternions(4 * keys.size(), &memory);
  for (std::size_t i = 0; i < quaternions.size(); i += 4) {
    const glm::dquat q = toQuaternion(axisAngles.subspan(i).first<4>());
    quaternions[i] = q.x;
    quaternions[i + 1] = q.y;
    quaternions[i + 2] = q.z;
    quaternions[i + 3] = q.w;
  }
  return buildSlerp(keys, quaternions, false);
}

Curve Curve::makeQuaternionSlerp(std::span<const double> keys,
                                 std::span<const double> quaternions) {
  return buildSlerp(keys, quaternions, false);
}

Curve Curve::makeFunction(Function function, std::size_t width) {
  Curve curve;
  curve.kind_ = Kind::function;
  curve.width_ = static_cast<std::uint8_t>(width);
  curve.function_ = std::make_shared<const Function>(std::move(function));
  return curve;
}

KeyPosition findKeys(std::span<const double> keys, double fraction) {
  if (!(fraction > getFirstKeyEnd(keys))) return {0, 0, 0};
  auto next = std::ranges::upper_bound(keys, fraction);
  if (keys.end() - next > 1 && next[0] == next[1] && fraction >= *next - getKeyTolerance(*next)) {
    fraction = *next;
    next = std::upper_bound(next, keys.end(), fraction);
  }
  const auto to = static_cast<std::size_t>(next - keys.begin());
  if (to == keys.size() || to == 0) return {keys.size() - 1, keys.size() - 1, 0};
  return {to - 1, to, (fraction - keys[to - 1]) / (keys[to] - keys[to - 1])};
}

double snapToKey(std::span<const double> keys, double fraction) {
  const auto next = std::ranges::lower_bound(keys, fraction);
  if (next != keys.end() && fraction >= *next - getKeyTolerance(*next)) return *next;
  if (next != keys.begin() && fraction <= next[-1] + getKeyTolerance(next[-1])) return next[-1];
  return fraction;
}

}  // namespace orrery
