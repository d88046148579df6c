// The steps that convert a glTF asset to X3D nodes, and the state that they share.
#pragma once

#include "formats/gltf/node_writer.hpp"

namespace orrery::gltf {

/// The DEF names of the converted objects. A Span is empty until it is assigned.
struct NameTable {
  std::vector<Span> nodes;  ///< Empty for a node outside the default scene.
  std::vector<Span> animations;
  std::vector<Span> materials;
  std::vector<Span> textureTransforms;  ///< By material; assigned with the material's name.
  /// The MorphWeight for each animated pair of a node and a morph target.
  std::map<std::pair<std::uint32_t, std::uint32_t>, Span> morphWeights;
};

/// Assigns the names of a material and of its texture transform, unless it has them.
void assignMaterialNames(NodeWriter& writer, NameTable& names, std::uint32_t index);

/// The number of morph targets of the node's mesh; 0 if it has none.
[[nodiscard]] std::size_t countMorphTargets(const Asset& asset, const Node& node);

/// Writes a TimeSensor with interpolators and ROUTEs for each animation, and names the materials
/// and morph weights that they drive.
void writeAnimations(NodeWriter& writer, NameTable& names);

/// Writes what a node draws, as children of its open Transform.
class MeshWriter {
 public:
  MeshWriter(NodeWriter& writer, NameTable& names);

  void writeNodeMesh(std::uint32_t nodeIndex);
  /// Writes the animated materials that no primitive has used, since ROUTEs refer to them.
  void writeUnusedMaterials();

 private:
  void writeInvalidShape(Diagnostic error, std::uint32_t offset);
  void writeDeformer(std::uint32_t nodeIndex, const Mesh& mesh);
  void writeSkin(Reference reference);
  void writeMesh(Reference reference);
  void writePrimitive(const Mesh& mesh, const Primitive& primitive);
  void writeCoordinates(const Mesh& mesh, const Primitive& primitive);
  void writeAppearance(Reference reference);
  void writeMaterial(std::uint32_t index);
  void writeTextureTransform(const TextureTransform& transform, Span name, std::uint32_t offset);
  void setAttribute(const char* field, const Primitive& primitive, const char* name,
                    std::size_t width);
  /// As `NodeWriter::setLazy`, for a value of about `numberCount` numbers.
  void setGeometryField(const char* field, double numberCount, std::uint32_t offset,
                        std::function<std::vector<double>()> read);
  [[nodiscard]] double countNumbers(Reference accessor) const;

  NodeWriter& writer_;
  const Asset& asset_;
  const AccessorReader& accessors_;
  NameTable& names_;
  // The names of what has been written, for USE.
  std::vector<Span> meshNames_;
  std::vector<Span> skinNames_;
  std::vector<Span> appearanceNames_;                        ///< By material.
  std::unordered_map<std::uint32_t, Span> coordinateNames_;  ///< By accessor.
};

}  // namespace orrery::gltf
