#include "formats/gltf/channel_decoder.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <charconv>

#include "base/strings.hpp"
#include "formats/gltf/node_writer.hpp"

namespace orrery::gltf {

double recoverDecimal(double time) {
  std::array<char, 32> text{};
  const char* end =
      std::to_chars(text.data(), text.data() + text.size(), time, std::chars_format::general, 6)
          .ptr;
  const double decimal = parseNumber({text.data(), end}).value_or(time);
  return static_cast<float>(decimal) == time ? decimal : time;
}

Value ChannelDecoder::decodeKeys() const {
  values.accessors.checkNumberCount(values.animationNumberCount, sampler.offset);
  std::vector<double> keys = values.accessors.read(sampler.input, 1);
  if (const auto key = std::ranges::is_sorted_until(keys); key != keys.end()) {
    values.asset.fail(sampler.input.offset, "key-order",
                      fmt::format("the key times decrease: {} follows {}", static_cast<float>(*key),
                                  static_cast<float>(key[-1])));
  }
  const bool isStep = sampler.interpolation == Interpolation::step;
  for (double& key : keys) key = std::min((isStep ? recoverDecimal(key) : key) / duration, 1.0);
  return Value(std::move(keys));
}

Value ChannelDecoder::decodeKeyValues(TargetKind kind, std::size_t firstComponent) const {
  const std::size_t width = getWidth(kind);
  const bool isCubic = sampler.interpolation == Interpolation::cubicSpline;
  Value output = readOutput();
  if (width == valueWidth && !isCubic && kind <= TargetKind::scalar) return output;

  std::vector<double> numbers;
  for (std::size_t index = 0; index < output.numbers().size() / valueWidth; ++index) {
    const bool isTangent = isCubic && index % 3 != 1;
    for (double number : output.numbers().subspan(index * valueWidth + firstComponent, width)) {
      // glTF's tangents are per second, and X3D's keys are fractions.
      if (isTangent) number *= duration;
      if (kind == TargetKind::transparency) number = (isTangent ? 0 : 1) - number;
      if (kind == TargetKind::boolean) number = number != 0 ? 1 : 0;
      numbers.push_back(number);
    }
  }
  return Value(std::move(numbers));
}

Value ChannelDecoder::readOutput() const {
  values.accessors.checkNumberCount(values.animationNumberCount, sampler.offset);
  if (!isShared) return Value(values.accessors.read(sampler.output, 0));
  const std::scoped_lock lock(values.sharedOutputMutex);
  Value& output = values.sharedOutputs[sampler.output.index];
  if (output.numbers().empty()) output = Value(values.accessors.read(sampler.output, 0));
  return output;
}

}  // namespace orrery::gltf
