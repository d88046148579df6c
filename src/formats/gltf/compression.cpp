#include "formats/gltf/compression.hpp"

#include <draco/compression/decode.h>
#include <meshoptimizer.h>

#include <new>
#include <stdexcept>

namespace orrery::gltf {

std::expected<std::string, std::string> decodeMeshopt(const MeshoptCompression& compression,
                                                      std::string_view bytes) {
  const std::size_t count = compression.count;
  const std::size_t stride = compression.range.byteStride;
  const std::string& mode = compression.mode;
  const std::string& filter = compression.filter;
  // The library only asserts these preconditions.
  const bool isIndexData = mode == "INDICES" || (mode == "TRIANGLES" && count % 3 == 0);
  const bool isValidLayout = mode == "ATTRIBUTES"
                                 ? stride != 0 && stride % 4 == 0 && stride <= 256
                                 : isIndexData && (stride == 2 || stride == 4) && filter == "NONE";
  const bool isValidFilter = filter == "NONE" || filter == "EXPONENTIAL" ||
                             (filter == "OCTAHEDRAL" && (stride == 4 || stride == 8)) ||
                             (filter == "QUATERNION" && stride == 8);
  if (!isValidLayout || !isValidFilter) {
    return std::unexpected("the combination of mode, filter, count and byteStride is unsupported");
  }

  std::string result(count * stride, '\0');
  const auto decode =
      mode == "ATTRIBUTES" ? meshopt_decodeVertexBuffer
      : mode == "TRIANGLES"
          ? static_cast<decltype(&meshopt_decodeVertexBuffer)>(meshopt_decodeIndexBuffer)
          : static_cast<decltype(&meshopt_decodeVertexBuffer)>(meshopt_decodeIndexSequence);
  if (decode(result.data(), count, stride, reinterpret_cast<const unsigned char*>(bytes.data()),
             bytes.size()) != 0) {
    return std::unexpected("the data is corrupt, or uses a newer version of the codec");
  }
  if (filter == "OCTAHEDRAL") meshopt_decodeFilterOct(result.data(), count, stride);
  if (filter == "QUATERNION") meshopt_decodeFilterQuat(result.data(), count, stride);
  if (filter == "EXPONENTIAL") meshopt_decodeFilterExp(result.data(), count, stride);
  return result;
}

std::expected<DracoMesh, std::string> decodeDraco(std::string_view bytes,
                                                  std::size_t maxNumberCount) try {
  draco::DecoderBuffer buffer;
  buffer.Init(bytes.data(), bytes.size());
  const auto decoded = draco::Decoder().DecodeMeshFromBuffer(&buffer);
  if (!decoded.ok()) return std::unexpected(decoded.status().error_msg_string());
  const draco::Mesh& mesh = *decoded.value();

  std::size_t numberCount = std::size_t{3} * mesh.num_faces();
  for (int index = 0; index < mesh.num_attributes(); ++index) {
    numberCount += std::size_t{mesh.num_points()} * mesh.attribute(index)->num_components();
  }
  if (numberCount > maxNumberCount) return std::unexpected("the mesh is too large for its file");

  DracoMesh result;
  for (draco::FaceIndex face(0); face < mesh.num_faces(); ++face) {
    for (const draco::PointIndex point : mesh.face(face)) result.indices.push_back(point.value());
  }
  for (int index = 0; index < mesh.num_attributes(); ++index) {
    const draco::PointAttribute& source = *mesh.attribute(index);
    const std::size_t width = source.num_components();
    DracoMesh::Attribute attribute{width, source.normalized(),
                                   std::vector<double>(mesh.num_points() * width)};
    for (draco::PointIndex point(0); point < mesh.num_points() && width != 0; ++point) {
      const draco::AttributeValueIndex value = source.mapped_index(point);
      if (value.value() >= source.size() ||
          !source.ConvertValue(value, &attribute.numbers[point.value() * width])) {
        return std::unexpected("an attribute has an invalid value");
      }
    }
    result.attributes[source.unique_id()] = std::move(attribute);
  }
  return result;
} catch (const std::bad_alloc&) {
  // Draco allocates whatever sizes the data declares.
  return std::unexpected("the declared size exceeds the available memory");
} catch (const std::length_error&) {
  return std::unexpected("the declared size is invalid");
}

}  // namespace orrery::gltf
