// The host functions behind SFRotation, the colours and the matrices. Each takes and returns
// plain numbers, so that Scripts compute with the same code as the other nodes.
//
// X3D lists the rows of a matrix for row vectors. The same numbers are the columns of GLM's matrix
// for column vectors, so products here have the opposite order.
#include <glm/glm.hpp>
#include <glm/gtc/constants.hpp>
#include <glm/gtc/quaternion.hpp>
#include <glm/gtc/type_ptr.hpp>

#include <array>
#include <cmath>
#include <tuple>
#include <type_traits>
#include <vector>

#include "math/interpolation.hpp"
#include "math/rotation.hpp"
#include "math/transform_parts.hpp"
#include "script/host/binding.hpp"
#include "script/host/budget.hpp"
#include "script/host/script_instance.hpp"

namespace orrery::script {
namespace {

/// Reads consecutive arguments.
class NumberReader {
 public:
  explicit NumberReader(const HostCall& call) : call_(&call) {}

  /// A double, a GLM vector or matrix, or a quaternion from an axis and an angle.
  template <class Type>
  Type read() {
    if constexpr (std::is_same_v<Type, double>) {
      return call_->getNumber(next_++);
    } else if constexpr (std::is_same_v<Type, glm::dquat>) {
      const auto axisAngle = read<glm::dvec4>();
      return toQuaternion(std::span<const double, 4>(glm::value_ptr(axisAngle), 4));
    } else {
      Type result;
      for (glm::length_t i = 0; i < Type::length(); ++i) {
        result[i] = read<std::remove_cvref_t<decltype(result[i])>>();
      }
      return result;
    }
  }

 private:
  const HostCall* call_;
  std::size_t next_ = 0;
};

void appendNumbers(std::vector<double>& numbers, double number) { numbers.push_back(number); }

void appendNumbers(std::vector<double>& numbers, const glm::dquat& rotation) {
  numbers.append_range(toAxisAngle(rotation));
}

template <class Aggregate>
void appendNumbers(std::vector<double>& numbers, const Aggregate& aggregate) {
  for (glm::length_t i = 0; i < Aggregate::length(); ++i) appendNumbers(numbers, aggregate[i]);
}

void appendNumbers(std::vector<double>& numbers, const TransformParts& parts) {
  appendNumbers(numbers, parts.translation);
  appendNumbers(numbers, parts.rotation);
  appendNumbers(numbers, parts.scale);
  appendNumbers(numbers, parts.scaleOrientation);
}

template <class Result, class... Parameters>
void applyToArguments(Result (*function)(Parameters...), const HostCall& call) {
  NumberReader reader(call);
  const std::tuple arguments{reader.read<std::remove_cvref_t<Parameters>>()...};
  std::vector<double> numbers;
  appendNumbers(numbers, std::apply(function, arguments));
  call.returnNumbers(numbers);
}

/// A HostFunction that returns the numbers of the result of `Function` as an Array.
template <auto Function>
void callMathFunction(ScriptInstance& script, const HostCall& call) {
  script.getEngine().chargeSteps(budget::stepsPerHostCall);
  applyToArguments(+Function, call);
}

using glm::dmat3;
using glm::dmat4;
using glm::dquat;
using glm::dvec3;
using glm::dvec4;

// The binding has hues in radians.
dvec3 getHsv(dvec3 rgb) { return convertRgbToHsv(rgb) * dvec3(glm::two_pi<double>(), 1, 1); }

dvec3 getRgb(dvec3 hsv) {
  if (!std::isfinite(hsv.x)) throw HostError("the hue is not a finite number");
  return convertHsvToRgb({hsv.x / glm::two_pi<double>(), hsv.y, hsv.z});
}

dmat4 composeTransform(dvec3 translation, dquat rotation, dvec3 scale, dquat scaleOrientation,
                       dvec3 center) {
  return TransformParts{translation, rotation, scale, scaleOrientation, center}.matrix();
}

constexpr auto mathFunctions = std::to_array<HostFunction>({
    {"convertRgbToHsv", callMathFunction<getHsv>},
    {"convertHsvToRgb", callMathFunction<getRgb>},
    {"interpolateColors", callMathFunction<interpolateColors>},
    {"computeRotationBetween", callMathFunction<computeRotationBetween>},
    {"invertRotation", callMathFunction<[](dquat q) { return glm::conjugate(q); }>},
    {"multiplyRotations",
     callMathFunction<[](dquat first, dquat second) { return second * first; }>},
    {"rotateVector", callMathFunction<[](dquat q, dvec3 v) { return q * v; }>},
    {"interpolateRotations", callMathFunction<[](dquat from, dquat to, double weight) {
       return orrery::slerp(from, to, weight);
     }>},
    {"convertRotationToMatrix", callMathFunction<[](dquat q) { return glm::mat3_cast(q); }>},
    {"convertMatrixToRotation",
     callMathFunction<[](dmat3 m) { return glm::normalize(glm::quat_cast(m)); }>},
    {"computeDeterminant", callMathFunction<[](dmat4 m) { return glm::determinant(m); }>},
    {"invertMatrix", callMathFunction<[](dmat4 m) { return glm::inverse(m); }>},
    {"transposeMatrix", callMathFunction<[](dmat4 m) { return glm::transpose(m); }>},
    {"multiplyMatrices",
     callMathFunction<[](dmat4 first, dmat4 second) { return second * first; }>},
    {"transformVector", callMathFunction<[](dmat4 m, dvec4 v) { return m * v; }>},
    {"composeTransform", callMathFunction<composeTransform>},
    {"decomposeTransform",
     callMathFunction<[](dmat4 m, dvec3 center) { return TransformParts::fromMatrix(m, center); }>},
});

}  // namespace

std::span<const HostFunction> getMathFunctions() { return mathFunctions; }

}  // namespace orrery::script
