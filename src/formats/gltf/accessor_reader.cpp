#include "formats/gltf/accessor_reader.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <bit>
#include <cmath>
#include <cstring>
#include <limits>
#include <numeric>

#include "base/strings.hpp"
#include "io/text_file.hpp"
#include "io/url.hpp"

namespace orrery::gltf {
namespace {

static_assert(std::endian::native == std::endian::little);

/// Calls `visit` with a value of the C++ type for the glTF constant `elements.componentType`.
template <class Visit>
auto visitComponentType(const Asset& asset, const ElementArray& elements, Visit visit) {
  switch (elements.componentType) {
    case 5120: return visit(std::int8_t{});
    case 5121: return visit(std::uint8_t{});
    case 5122: return visit(std::int16_t{});
    case 5123: return visit(std::uint16_t{});
    case 5125: return visit(std::uint32_t{});
    case 5126: return visit(float{});
    default:
      asset.fail(elements.offset, "bad-value",
                 fmt::format("{} is not a valid componentType", elements.componentType));
  }
}

void normalizeIntegers(const Asset& asset, const ElementArray& elements,
                       std::span<double> numbers) {
  visitComponentType(asset, elements, [&]<class Component>(Component) {
    if constexpr (std::is_integral_v<Component>) {
      for (double& number : numbers) {
        number = std::max(number / std::numeric_limits<Component>::max(), -1.0);
      }
    }
  });
}

}  // namespace

AccessorReader::AccessorReader(const Asset& asset, std::optional<std::string_view> binaryChunk,
                               std::span<const UrlMapping> urlMap)
    : asset_(asset),
      binaryChunk_(binaryChunk),
      inputByteCount_(asset.source->getText().size() + binaryChunk.value_or("").size()) {
  for (const Buffer& buffer : asset.buffers) {
    const bool isFile = buffer.uri && !isDataUrl(*buffer.uri);
    bufferPaths_.push_back(isFile ? resolveUrl(*buffer.uri, asset.source->getName(), urlMap)
                                  : std::nullopt);
  }
  for (const std::filesystem::path& path : listFiles()) {
    std::error_code error;
    const std::uintmax_t size = std::filesystem::file_size(path, error);
    if (!error) inputByteCount_ += size;
  }
}

std::vector<std::filesystem::path> AccessorReader::listFiles() const {
  std::vector<std::filesystem::path> files;
  for (const auto& path : bufferPaths_) {
    if (path) files.push_back(*path);
  }
  std::ranges::sort(files);
  files.erase(std::ranges::unique(files).begin(), files.end());
  return files;
}

std::size_t AccessorReader::getMaxNumberCount() const {
  constexpr std::size_t minNumberCount = std::size_t{1} << 24U;
  constexpr std::size_t numbersPerByte = 32;
  return std::max(minNumberCount, numbersPerByte * inputByteCount_);
}

void AccessorReader::checkNumberCount(double numberCount, std::uint32_t offset) const {
  if (numberCount <= static_cast<double>(getMaxNumberCount())) return;
  asset_.fail(offset, "limit",
              fmt::format("the accessors expand to {:.0f} numbers, but the limit for {} bytes of "
                          "glTF is {}",
                          numberCount, inputByteCount_, getMaxNumberCount()));
}

std::string_view AccessorReader::loadBuffer(Reference reference) const {
  const Buffer& buffer = asset_.resolve(reference, asset_.buffers, "buffers");
  if (!buffer.uri) {
    if (reference.index == 0 && binaryChunk_) return *binaryChunk_;
    asset_.fail(buffer.offset, "missing-file", "the buffer has no 'uri' and no binary chunk");
  }
  const std::scoped_lock lock(mutex_);
  if (const std::optional<std::filesystem::path>& path = bufferPaths_[reference.index]) {
    if (const auto found = fileBytes_.find(*path); found != fileBytes_.end()) return found->second;
    return fileBytes_.emplace(*path, readRawBytes(*path)).first->second;
  }
  if (const auto found = embeddedBytes_.find(reference.index); found != embeddedBytes_.end()) {
    return found->second;
  }
  if (!isDataUrl(*buffer.uri)) {
    const bool isRemote = isNetworkUrl(*buffer.uri);
    asset_.fail(
        buffer.offset, "missing-file",
        fmt::format("the buffer '{}' cannot be loaded: {}", truncateText(*buffer.uri),
                    isRemote ? "orrery fetches nothing from a network" : "no such regular file"),
        isRemote ? "--url-map PREFIX=DIRECTORY maps URLs to local copies" : "");
  }
  std::optional<std::string> bytes = decodeDataUrl(*buffer.uri);
  if (!bytes) asset_.fail(buffer.offset, "bad-value", "the buffer's data: URL is malformed");
  return embeddedBytes_.emplace(reference.index, std::move(*bytes)).first->second;
}

std::string_view AccessorReader::getBytes(const ByteRange& range) const {
  const std::string_view bytes = loadBuffer(range.buffer);
  const std::size_t size = std::min(bytes.size(), asset_.buffers[range.buffer.index].byteLength);
  if (range.byteOffset + range.byteLength > size) {
    asset_.fail(range.offset, "bad-range",
                fmt::format("the buffer view ends at byte {}, but buffer {} has {} bytes",
                            range.byteOffset + range.byteLength, range.buffer.index, size),
                size < asset_.buffers[range.buffer.index].byteLength
                    ? "the data is shorter than its byteLength; is the file truncated?"
                    : "");
  }
  return bytes.substr(range.byteOffset, range.byteLength);
}

std::string_view AccessorReader::getViewBytes(Reference reference) const {
  const BufferView& view = asset_.resolve(reference, asset_.bufferViews, "bufferViews");
  if (!view.compression) return getBytes(view.range);

  const std::scoped_lock lock(mutex_);
  const auto found = decompressedBytes_.find(reference.index);
  if (found != decompressedBytes_.end()) return found->second;
  const ByteRange& range = view.compression->range;
  const std::size_t numberCount = view.compression->count * range.byteStride / sizeof(float);
  checkNumberCount(static_cast<double>(decompressedNumberCount_ + numberCount), range.offset);
  auto bytes = decodeMeshopt(*view.compression, getBytes(range));
  if (!bytes) {
    asset_.fail(range.offset, "bad-compression", "cannot decode meshopt data: " + bytes.error());
  }
  decompressedNumberCount_ += numberCount;
  return decompressedBytes_.emplace(reference.index, std::move(*bytes)).first->second;
}

AccessorReader::StridedBytes AccessorReader::locateElements(const ElementArray& elements,
                                                            std::uint64_t count,
                                                            std::size_t width) const {
  const std::size_t elementSize =
      width * visitComponentType(asset_, elements, [](auto component) { return sizeof component; });
  const std::string_view bytes = getViewBytes(elements.bufferView);
  const ByteRange& view = asset_.bufferViews[elements.bufferView.index].range;
  const std::size_t stride = view.byteStride != 0 ? view.byteStride : elementSize;
  if (stride < elementSize) {
    asset_.fail(
        view.offset, "bad-range",
        fmt::format("the byteStride {} is less than the element size {}", stride, elementSize));
  }
  const std::uint64_t end =
      elements.byteOffset + (count == 0 ? 0 : (count - 1) * stride + elementSize);
  if (end > bytes.size()) {
    asset_.fail(elements.offset, "bad-range",
                fmt::format("the accessor ends at byte {}, but buffer view {} has {} bytes", end,
                            elements.bufferView.index, bytes.size()));
  }
  return {bytes.data() + elements.byteOffset, stride};
}

std::vector<double> AccessorReader::readElements(const ElementArray& elements, std::uint64_t count,
                                                 std::size_t width) const {
  const StridedBytes bytes = locateElements(elements, count, width);
  std::vector<double> numbers(count * width);
  visitComponentType(asset_, elements, [&](auto component) {
    for (std::size_t element = 0; element < count; ++element) {
      for (std::size_t i = 0; i < width; ++i) {
        std::memcpy(&component, bytes.first + element * bytes.stride + i * sizeof component,
                    sizeof component);
        numbers[element * width + i] = component;
      }
    }
  });
  return numbers;
}

void AccessorReader::applySparseElements(const Accessor& accessor,
                                         std::vector<double>& numbers) const {
  const SparseElements& sparse = *accessor.sparse;
  if (sparse.count > accessor.count) {
    asset_.fail(accessor.elements.offset, "bad-range",
                fmt::format("sparse.count is {}, but count is {}", sparse.count, accessor.count));
  }
  const std::vector<double> indices = readElements(sparse.indices, sparse.count, 1);
  ElementArray valueArray = sparse.values;
  valueArray.componentType = accessor.elements.componentType;
  const std::vector<double> values = readElements(valueArray, sparse.count, accessor.width);
  for (std::size_t i = 0; i < indices.size(); ++i) {
    if (std::isnan(indices[i]) || indices[i] < 0 ||
        indices[i] >= static_cast<double>(accessor.count)) {
      asset_.fail(sparse.indices.offset, "bad-index",
                  fmt::format("the sparse index {} is out of range: the accessor has {} elements",
                              indices[i], accessor.count));
    }
    std::copy_n(&values[i * accessor.width], accessor.width,
                &numbers[static_cast<std::size_t>(indices[i]) * accessor.width]);
  }
}

void AccessorReader::checkFinite(std::span<const double> numbers, std::uint32_t offset) const {
  const auto found = std::ranges::find_if(numbers, [](double x) { return !std::isfinite(x); });
  if (found == numbers.end()) return;
  asset_.fail(offset, "bad-value",
              fmt::format("component {} of the accessor is {}", found - numbers.begin(), *found));
}

const Accessor& AccessorReader::validate(Reference reference, std::size_t width) const {
  const Accessor& accessor = asset_.getAccessor(reference);
  if (accessor.width == 0 || (width != 0 && accessor.width != width)) {
    asset_.fail(reference.offset, "bad-value",
                fmt::format("accessor {} has the wrong type: {} components, instead of {}",
                            reference.index, accessor.width, std::max<std::size_t>(width, 1)));
  }
  if (accessor.elements.bufferView) {
    std::ignore = locateElements(accessor.elements, accessor.count, accessor.width);
  }
  checkNumberCount(static_cast<double>(accessor.count * accessor.width), accessor.elements.offset);
  return accessor;
}

std::vector<double> AccessorReader::read(Reference reference, std::size_t width) const {
  const Accessor& accessor = validate(reference, width);
  std::vector<double> numbers =
      accessor.elements.bufferView ? readElements(accessor.elements, accessor.count, accessor.width)
                                   : std::vector<double>(accessor.count * accessor.width);
  if (accessor.sparse) applySparseElements(accessor, numbers);
  if (accessor.isNormalized) normalizeIntegers(asset_, accessor.elements, numbers);
  checkFinite(numbers, accessor.elements.offset);
  return numbers;
}

double AccessorReader::readLastNumber(Reference reference) const {
  const Accessor& accessor = validate(reference, 1);
  if (accessor.count == 0 || (!accessor.elements.bufferView && !accessor.sparse)) return 0;
  if (accessor.sparse || accessor.isNormalized) return read(reference, 1).back();
  ElementArray last = accessor.elements;
  last.byteOffset += (accessor.count - 1) * locateElements(last, accessor.count, 1).stride;
  const std::vector<double> numbers = readElements(last, 1, 1);
  checkFinite(numbers, last.offset);
  return numbers.front();
}

bool AccessorReader::usesDraco(const Primitive& primitive) const {
  // A file may hold uncompressed data too.
  const Reference positions = findReference(primitive.attributes, "POSITION");
  return primitive.draco && !asset_.getAccessor(positions).elements.bufferView;
}

const DracoMesh& AccessorReader::getDracoMesh(const Primitive& primitive) const {
  const Reference view = primitive.draco->bufferView;
  const std::string_view bytes = getViewBytes(view);
  const std::scoped_lock lock(mutex_);
  const auto [entry, isNew] = dracoMeshes_.try_emplace(view.index);
  std::expected<DracoMesh, std::string>& mesh = entry->second;
  if (isNew) mesh = decodeDraco(bytes, getMaxNumberCount() - decompressedNumberCount_);
  if (!mesh)
    asset_.fail(view.offset, "bad-compression", "cannot decode Draco data: " + mesh.error());
  if (isNew) {
    decompressedNumberCount_ += mesh->indices.size();
    for (const auto& [id, attribute] : mesh->attributes) {
      decompressedNumberCount_ += attribute.numbers.size();
    }
  }
  return *mesh;
}

std::vector<double> AccessorReader::readAttribute(const Primitive& primitive, std::string_view name,
                                                  std::size_t width) const {
  const Reference reference = findReference(primitive.attributes, name);
  const Reference id =
      usesDraco(primitive) ? findReference(primitive.draco->attributes, name) : Reference{};
  if (!id) {
    // Without this check, compressed positions that Draco does not list would read as zeros.
    if (name == "POSITION" && usesDraco(primitive)) {
      asset_.fail(primitive.offset, "bad-compression", "the Draco extension lists no POSITION");
    }
    return read(reference, width);
  }
  const DracoMesh& mesh = getDracoMesh(primitive);
  const auto attribute = mesh.attributes.find(id.index);
  if (attribute == mesh.attributes.end() || attribute->second.width != width) {
    asset_.fail(
        id.offset, "bad-compression",
        fmt::format("the Draco data has no attribute {} with {} components", id.index, width));
  }
  const Accessor& accessor = asset_.getAccessor(reference);
  std::vector<double> numbers = attribute->second.numbers;
  if (accessor.isNormalized && !attribute->second.isNormalized) {
    normalizeIntegers(asset_, accessor.elements, numbers);
  }
  checkFinite(numbers, accessor.elements.offset);
  return numbers;
}

std::vector<double> AccessorReader::readIndices(const Primitive& primitive) const {
  if (usesDraco(primitive)) return getDracoMesh(primitive).indices;
  const std::size_t vertexCount =
      validate(findReference(primitive.attributes, "POSITION"), 3).count;
  if (!primitive.indices) {
    std::vector<double> indices(vertexCount);
    std::iota(indices.begin(), indices.end(), 0.0);
    return indices;
  }
  std::vector<double> indices = read(primitive.indices, 1);
  const bool canRestart = primitive.mode > PrimitiveMode::lines &&
                          primitive.mode != PrimitiveMode::triangles &&
                          findReference(asset_.usedExtensions, "KHR_mesh_primitive_restart");
  const double restartIndex = visitComponentType(
      asset_, asset_.getAccessor(primitive.indices).elements,
      []<class Component>(Component) -> double { return std::numeric_limits<Component>::max(); });
  for (double& index : indices) {
    if (canRestart && index == restartIndex) {
      index = -1;
      continue;
    }
    if (index >= 0 && index < static_cast<double>(vertexCount)) continue;
    asset_.fail(primitive.indices.offset, "bad-index",
                fmt::format("the vertex index {} is out of range: the primitive has {} vertices",
                            index, vertexCount));
  }
  return indices;
}

}  // namespace orrery::gltf
