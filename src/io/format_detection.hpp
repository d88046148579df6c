// Format detection for every input: scenes, dumps and goldens.
#pragma once

#include <cstdint>
#include <string_view>

namespace orrery {

enum class FileFormat : std::uint8_t {
  unknown,
  x3dXml,      ///< Includes XHTML.
  x3dClassic,  ///< Includes VRML.
  html,
  x3dJson,
  gltf,
  glb,
  csv,  ///< Any other text.
  jsonLines,
  npy,
  golden,
};

inline constexpr std::string_view goldenMagic = "orrery-golden";

/// `start` is a decompressed file or a prefix of it, in any Unicode encoding. The extension of
/// `fileName` only distinguishes HTML from XML, and classifies content that matches no format.
[[nodiscard]] FileFormat detectFormat(std::string_view start, std::string_view fileName);

[[nodiscard]] constexpr bool isSceneFormat(FileFormat format) {
  return format >= FileFormat::x3dXml && format <= FileFormat::glb;
}

}  // namespace orrery
