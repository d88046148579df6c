// A scene reduced to what both glTF and standard X3D can represent: a hierarchy of translations,
// rotations and scales, meshes with skins and morph targets, plain materials, and keyframes.
#pragma once

#include <array>
#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "geometry/deformable_mesh.hpp"
#include "geometry/mesh.hpp"
#include "tools/bake/key_channel.hpp"
#include "tools/export/notes.hpp"

namespace orrery::bake {

enum class ModelFormat : std::uint8_t { gltf, x3d };

struct ModelProperty {
  struct Channel {
    std::size_t animation;
    KeyChannel keys;
  };

  std::vector<double> value{};  ///< While no animation plays. Empty for the format's default.
  std::vector<Channel> channels{};
  bool isDriven = false;  ///< For a visibility: events can change it, even if no animation does.
};

struct ModelMesh {
  Mesh geometry;
  std::shared_ptr<const Skin> skin{};  ///< Indexed by `geometry.pointIndices`.
  /// For each morph target, the displacement of each of `geometry.positions`.
  std::vector<std::vector<glm::vec3>> morphTargets{};
};

inline constexpr std::array<const char*, 4> textureTransformFields{"translation", "rotation",
                                                                   "scale", "center"};

/// An animated TextureTransform. glTF has none without a texture, so it is stored in `extras`.
struct ModelTextureTransform {
  std::string name{};
  std::array<ModelProperty, 4> properties{};  ///< In the order of `textureTransformFields`.
};

/// Colours are linear for glTF, and sRGB for X3D.
struct ModelMaterial {
  std::string name{};
  ModelProperty baseColour{};  ///< With opacity.
  ModelProperty emissiveColour{};
  std::optional<ModelTextureTransform> textureTransform{};
  bool isDoubleSided = false;
  bool hasVertexOpacity = false;
};

struct ModelPrimitive {
  std::uint32_t mesh;
  std::uint32_t material;

  auto operator<=>(const ModelPrimitive&) const = default;  // NOLINT(modernize-use-nullptr)
};

struct ModelNode {
  std::string name{};
  std::uint32_t parent = invalidIndex;
  ModelProperty translation{}, rotation{}, scale{};
  ModelProperty visibility{};  ///< 0 or 1. It also applies to all descendants.
  std::optional<double> fieldOfView{};

  std::vector<ModelPrimitive> primitives{};
  bool isNeverShown = false;  ///< No animation shows the primitives, which are rigid.
  ModelProperty morphWeights{};
  std::vector<std::string> morphTargetNames{};
  /// The nodes of the skin that all primitives share. It replaces this node's own pose.
  std::vector<std::uint32_t> joints{};
};

struct ModelAnimation {
  std::string name{};
  double origin = 0;  ///< The time that keys are relative to.
  double duration = 0;
  bool autoplays = false;
  double loopPeriod = 0;     ///< If positive, the source repeats its first so many seconds.
  bool isTruncated = false;  ///< The source keeps moving after `duration`, without that period.
};

struct Model {
  double tolerance = 0;
  double epoch = 0;              ///< That of the run which the first animation contains.
  double frameRate = 0;          ///< If positive, the tolerance holds only at frames of this rate.
  std::vector<ModelNode> nodes;  ///< Parents precede their children.
  /// These may include entries that no node uses.
  std::vector<ModelMesh> meshes;
  std::vector<ModelMaterial> materials;
  std::vector<ModelAnimation> animations;
};

/// Reports to `notes` whatever the model omits.
[[nodiscard]] Model buildModel(const Scene& scene, const Options& options, const Frames& frames,
                               ModelFormat format, double tolerance, Notes& notes);
[[nodiscard]] std::string writeModelAsGlb(const Model& model);
[[nodiscard]] std::string writeModelAsX3d(const Model& model);

}  // namespace orrery::bake
