// Reads accessors from buffers, on demand. Every index and byte range is checked before it is used,
// and a failure throws a located Error. All functions are thread-safe.
#pragma once

#include <filesystem>
#include <map>
#include <mutex>
#include <span>

#include "formats/gltf/compression.hpp"
#include "orrery/options.hpp"

namespace orrery::gltf {

class AccessorReader {
 public:
  /// `binaryChunk` is that of a .glb file, and must outlive this object.
  AccessorReader(const Asset& asset, std::optional<std::string_view> binaryChunk,
                 std::span<const UrlMapping> urlMap);

  /// The external buffers that exist.
  [[nodiscard]] std::vector<std::filesystem::path> listFiles() const;
  /// The size of the JSON, the binary chunk and the external buffers.
  [[nodiscard]] std::size_t getInputByteCount() const { return inputByteCount_; }
  /// The most numbers that a file of this size may expand to, through shared accessors, accessors
  /// without a buffer view, and compression.
  [[nodiscard]] std::size_t getMaxNumberCount() const;
  /// Throws if `numberCount` exceeds `getMaxNumberCount`.
  void checkNumberCount(double numberCount, std::uint32_t offset) const;

  /// Checks the accessor's type, its byte ranges and its size. `width` is 0 for any type.
  const Accessor& validate(Reference reference, std::size_t width) const;
  /// All components as finite numbers, with normalisation and sparse substitution applied.
  [[nodiscard]] std::vector<double> read(Reference reference, std::size_t width) const;
  /// The first component of the last element, or 0 if there is none.
  [[nodiscard]] double readLastNumber(Reference reference) const;

  [[nodiscard]] bool usesDraco(const Primitive& primitive) const;
  /// As `read` for the attribute `name`, which may be compressed with Draco.
  [[nodiscard]] std::vector<double> readAttribute(const Primitive& primitive, std::string_view name,
                                                  std::size_t width) const;
  /// The vertex indices, which are below the vertex count; 0, 1, 2, ... if the primitive has none.
  /// A restart index of KHR_mesh_primitive_restart becomes -1.
  [[nodiscard]] std::vector<double> readIndices(const Primitive& primitive) const;

 private:
  struct StridedBytes {
    const char* first;
    std::size_t stride;
  };

  [[nodiscard]] std::string_view loadBuffer(Reference reference) const;
  [[nodiscard]] std::string_view getBytes(const ByteRange& range) const;
  [[nodiscard]] std::string_view getViewBytes(Reference reference) const;
  [[nodiscard]] StridedBytes locateElements(const ElementArray& elements, std::uint64_t count,
                                            std::size_t width) const;
  [[nodiscard]] std::vector<double> readElements(const ElementArray& elements, std::uint64_t count,
                                                 std::size_t width) const;
  void applySparseElements(const Accessor& accessor, std::vector<double>& numbers) const;
  void checkFinite(std::span<const double> numbers, std::uint32_t offset) const;
  [[nodiscard]] const DracoMesh& getDracoMesh(const Primitive& primitive) const;

  const Asset& asset_;
  std::optional<std::string_view> binaryChunk_;
  std::vector<std::optional<std::filesystem::path>> bufferPaths_;
  std::size_t inputByteCount_;

  mutable std::recursive_mutex mutex_;
  mutable std::map<std::filesystem::path, std::string> fileBytes_;
  mutable std::map<std::uint32_t, std::string> embeddedBytes_;      ///< By buffer.
  mutable std::map<std::uint32_t, std::string> decompressedBytes_;  ///< By view.
  mutable std::map<std::uint32_t, std::expected<DracoMesh, std::string>>
      dracoMeshes_;  ///< By view.
  mutable std::size_t decompressedNumberCount_ = 0;
};

}  // namespace orrery::gltf
