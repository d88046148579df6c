#include "tools/bake/colour_encoding.hpp"

#include <algorithm>
#include <glm/glm.hpp>
#include <glm/gtc/color_space.hpp>

namespace orrery::bake {
namespace {

// Hue runs from 0 to 6, so that an error in any component causes at most the same error in RGB.

glm::dvec3 encodeHsv(const glm::dvec3& rgb) {
  const double value = std::max({rgb.r, rgb.g, rgb.b});
  const double chroma = value - std::min({rgb.r, rgb.g, rgb.b});
  if (chroma < 1e-9) return {0, 0, value};
  const double hue = value == rgb.r   ? (rgb.g - rgb.b) / chroma
                     : value == rgb.g ? (rgb.b - rgb.r) / chroma + 2
                                      : (rgb.r - rgb.g) / chroma + 4;
  return {hue < 0 ? hue + 6 : hue, chroma / value, value};
}

void decodeHsv(std::span<double> colour) {
  const glm::dvec3 phase = glm::mod(colour[0] + glm::dvec3(5, 3, 1), 6.0);
  storeVector(colour[2] * (1.0 - colour[1] * glm::clamp(glm::min(phase, 4.0 - phase), 0.0, 1.0)),
              colour);
}

}  // namespace

void encodeColour(ModelFormat format, std::span<double> colour) {
  const glm::dvec3 srgb = loadVector(colour);
  storeVector(format == ModelFormat::x3d ? encodeHsv(srgb)
                                         : glm::clamp(glm::convertSRGBToLinear(srgb), 0.0, 1.0),
              colour);
}

void decodeColours(ModelFormat format, ModelProperty& property) {
  if (format != ModelFormat::x3d) return;
  decodeHsv(property.value);
  for (auto& [animation, keys] : property.channels) {
    for (std::size_t i = 0; i < keys.values.size(); i += keys.format.width)
      decodeHsv(std::span(keys.values).subspan(i));
  }
}

}  // namespace orrery::bake
