// Converts a glTF sampler to the `key` and `keyValue` fields of interpolators.
#pragma once

#include <utility>

#include "formats/gltf/gltf_asset.hpp"
#include "orrery/value.hpp"

namespace orrery::gltf {

struct LazyValues;

enum class TargetKind : std::uint8_t {
  vector,
  vector2,
  rotation,
  colour,
  scalar,
  transparency,
  boolean
};

/// The number of components in a value of the field.
[[nodiscard]] constexpr std::size_t getWidth(TargetKind kind) {
  return std::to_array<std::size_t>({3, 2, 4, 3, 1, 1, 1})[std::to_underlying(kind)];
}

/// The decimal number that an author wrote, such as 0.1, if `time` is its nearest float. Otherwise
/// a step at 0.1 s would come just after the frame at 0.1 s.
[[nodiscard]] double recoverDecimal(double time);

/// The sampler has been validated.
struct ChannelDecoder {
  const LazyValues& values;
  const Sampler& sampler;
  double duration;         ///< Of the animation.
  std::size_t valueWidth;  ///< The number of components in each key's value.
  bool isShared;           ///< Several interpolators read the output, as with morph weights.

  [[nodiscard]] Value decodeKeys() const;
  [[nodiscard]] Value decodeKeyValues(TargetKind kind, std::size_t firstComponent) const;

 private:
  [[nodiscard]] Value readOutput() const;
};

}  // namespace orrery::gltf
