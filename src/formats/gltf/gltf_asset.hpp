// The parts of a glTF 2.0 file's JSON that can affect poses, vertices or animated values. Indices
// are not validated until they are used. Every `offset` is a position in the JSON text.
#pragma once

#include <array>
#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "base/large_memory.hpp"
#include "base/source.hpp"
#include "scene/ids.hpp"

namespace orrery::gltf {

/// An index into one of the asset's arrays.
struct Reference {
  std::uint32_t index = invalidIndex;
  std::uint32_t offset = 0;  ///< Of the index; if that is absent, of the object that lacks it.

  explicit operator bool() const { return index != invalidIndex; }
};

struct NamedReference {
  std::string name;
  Reference reference;
};

struct Buffer {
  std::uint32_t offset = 0;
  std::optional<std::string> uri{};
  std::uint64_t byteLength = 0;
};

struct ByteRange {
  std::uint32_t offset = 0;
  Reference buffer{};
  std::uint64_t byteOffset = 0;
  std::uint64_t byteLength = 0;
  std::uint64_t byteStride = 0;
};

/// EXT_meshopt_compression.
struct MeshoptCompression {
  ByteRange range{};
  std::uint64_t count = 0;
  std::string mode{};
  std::string filter = "NONE";
};

struct BufferView {
  ByteRange range{};
  std::unique_ptr<MeshoptCompression> compression{};
};

/// The location and component type of an array of elements.
struct ElementArray {
  std::uint32_t offset = 0;
  std::uint32_t componentType = 0;
  Reference bufferView{};
  std::uint64_t byteOffset = 0;
};

struct SparseElements {
  std::uint64_t count = 0;
  ElementArray indices{};
  ElementArray values{};
};

struct Accessor {
  ElementArray elements{};
  std::uint64_t count = 0;
  std::uint8_t width = 0;  ///< Components in an element; 0 for an unsupported type.
  bool isNormalized = false;
  std::unique_ptr<SparseElements> sparse{};
};

/// KHR_draco_mesh_compression. The indices of `attributes` are Draco's unique identifiers.
struct DracoCompression {
  Reference bufferView{};
  std::vector<NamedReference> attributes{};
};

enum class PrimitiveMode : std::uint8_t {
  points,
  lines,
  lineLoop,
  lineStrip,
  triangles,
  triangleStrip,
  triangleFan
};

struct Primitive {
  std::uint32_t offset = 0;
  PrimitiveMode mode = PrimitiveMode::triangles;
  std::vector<NamedReference> attributes{};
  Reference indices{};
  Reference material{};
  std::vector<Reference> targetPositions{};  ///< One for each morph target.
  std::optional<DracoCompression> draco{};
};

struct Mesh {
  std::uint32_t offset = 0;
  std::vector<Primitive> primitives{};
  std::vector<double> weights{};
  std::vector<std::string> targetNames{};
  std::size_t targetCount = 0;        ///< The most morph targets of any primitive.
  std::optional<Diagnostic> error{};  ///< A value of the wrong type.
};

/// The X3D node of this name, which `bake` keeps in a material's extras.
struct TextureTransform {
  std::string name{};
  std::array<double, 2> translation{};
  double rotation = 0;
  std::array<double, 2> scale{1, 1};
  std::array<double, 2> center{};
};

struct Material {
  std::uint32_t offset = 0;
  std::string name{};
  std::array<double, 4> baseColor{1, 1, 1, 1};
  std::array<double, 3> emissiveColor{};
  double metallic = 1;
  double roughness = 1;
  bool isBlended = false;
  bool isDoubleSided = false;
  std::unique_ptr<TextureTransform> textureTransform{};
  std::optional<Diagnostic> error{};  ///< A value of the wrong type.
};

struct Skin {
  std::uint32_t offset = 0;
  Reference inverseBindMatrices{};
  std::vector<Reference> joints{};
};

struct Node {
  std::uint32_t offset = 0;
  std::string name{};
  std::vector<Reference> children{};
  Reference mesh{};
  Reference hiddenMesh{};  ///< What `bake` writes for a node that no animation shows.
  Reference skin{};
  std::optional<std::array<double, 3>> translation{};
  std::optional<std::array<double, 4>> rotation{};
  std::optional<std::array<double, 3>> scale{};
  std::unique_ptr<std::array<double, 16>> matrix{};
  std::vector<double> weights{};
  bool isVisible = true;
  bool hasGpuInstances = false;
};

struct Scene {
  std::vector<Reference> nodes{};
};

enum class Interpolation : std::uint8_t { linear, step, cubicSpline };

struct Sampler {
  std::uint32_t offset = 0;
  Reference input{};
  Reference output{};
  Interpolation interpolation = Interpolation::linear;
};

struct Channel {
  std::uint32_t offset = 0;
  Reference sampler{};
  Reference node{};
  std::string path{};  ///< With KHR_animation_pointer, the JSON pointer, which starts with '/'.
};

struct Animation {
  std::uint32_t offset = 0;
  std::string name{};
  std::vector<Channel> channels{};
  std::vector<Sampler> samplers{};
  bool autoplays = true;
};

struct Asset {
  const Source* source = nullptr;
  Reference scene{};
  LargeVector<Accessor> accessors{};
  std::vector<Animation> animations{};
  std::vector<Buffer> buffers{};
  LargeVector<BufferView> bufferViews{};
  std::vector<Material> materials{};
  std::vector<Mesh> meshes{};
  LargeVector<Node> nodes{};
  std::vector<Scene> scenes{};
  std::vector<Skin> skins{};
  std::vector<NamedReference> usedExtensions{};
  std::vector<NamedReference> requiredExtensions{};
  /// The numbers in `asset.extras.orrery`, which `bake` writes.
  std::vector<std::pair<std::string, double>> bakeProperties{};

  [[nodiscard]] Diagnostic makeError(std::uint32_t offset, std::string code, std::string message,
                                     std::string help = {}) const;
  [[noreturn]] void fail(std::uint32_t offset, std::string code, std::string message,
                         std::string help = {}) const;

  /// Throws if `reference` is absent or not below `size`.
  void checkIndex(Reference reference, std::size_t size, std::string_view arrayName) const;
  template <class Array>
  [[nodiscard]] const Array::value_type& resolve(Reference reference, const Array& array,
                                                 std::string_view arrayName) const {
    checkIndex(reference, array.size(), arrayName);
    return array[reference.index];
  }
  [[nodiscard]] const Accessor& getAccessor(Reference reference) const {
    return resolve(reference, accessors, "accessors");
  }
};

/// Reading stops after this number of recoverable errors, since locating each takes linear time.
inline constexpr std::size_t maxErrorCount = 100;
/// The number of zero bytes that must follow the text in memory.
inline constexpr std::size_t jsonPaddingBytes = 64;

/// Throws at a syntax error, a version other than 2, or a value of the wrong type outside meshes
/// and materials.
[[nodiscard]] Asset parseAsset(const Source& source);

/// An absent Reference if `references` has no such name.
[[nodiscard]] Reference findReference(const std::vector<NamedReference>& references,
                                      std::string_view name);

}  // namespace orrery::gltf
