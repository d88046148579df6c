// Decoders for EXT_meshopt_compression and KHR_draco_mesh_compression.
#pragma once

#include <expected>
#include <map>
#include <string_view>

#include "formats/gltf/gltf_asset.hpp"

namespace orrery::gltf {

/// Returns `count * byteStride` bytes, or the reason why `bytes` cannot be decoded.
[[nodiscard]] std::expected<std::string, std::string> decodeMeshopt(
    const MeshoptCompression& compression, std::string_view bytes);

struct DracoMesh {
  struct Attribute {
    std::size_t width = 0;
    bool isNormalized = false;  ///< Draco has already scaled the integers.
    std::vector<double> numbers{};
  };

  std::vector<double> indices{};
  std::map<std::uint32_t, Attribute> attributes{};  ///< By unique identifier.
};

/// Fails if the result would have more than `maxNumberCount` numbers.
[[nodiscard]] std::expected<DracoMesh, std::string> decodeDraco(std::string_view bytes,
                                                                std::size_t maxNumberCount);

}  // namespace orrery::gltf
