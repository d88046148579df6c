// An error in a mesh is attached to the field that it affects, so it stops only the runs that need
// that geometry.
#include <fmt/format.h>

#include <algorithm>
#include <tuple>

#include "formats/gltf/conversion.hpp"

namespace orrery::gltf {
namespace {

const char* getGeometryType(PrimitiveMode mode) {
  constexpr std::array types{
      "PointSet",           "IndexedLineSet",          "IndexedLineSet",       "IndexedLineSet",
      "IndexedTriangleSet", "IndexedTriangleStripSet", "IndexedTriangleFanSet"};
  return types[std::to_underlying(mode)];
}

/// Converts glTF's vertex indices to those of the X3D geometry node.
std::vector<double> assembleIndices(PrimitiveMode mode, std::vector<double> indices) {
  if (mode == PrimitiveMode::lineLoop) {
    std::vector<double> polylines;
    for (auto first = indices.begin(); first != indices.end();) {
      const auto end = std::find(first, indices.end(), -1);
      polylines.insert(polylines.end(), first, end);
      polylines.insert(polylines.end(), {*first, -1});
      first = end == indices.end() ? end : end + 1;
    }
    return polylines;
  }
  if (mode != PrimitiveMode::lines) return indices;
  std::vector<double> segments;
  for (std::size_t i = 0; i + 1 < indices.size(); i += 2) {
    segments.insert(segments.end(), {indices[i], indices[i + 1], -1});
  }
  return segments;
}

std::size_t countJointSets(const Primitive& primitive) {
  return std::ranges::count_if(primitive.attributes, [](const NamedReference& attribute) {
    return attribute.name.starts_with("JOINTS_");
  });
}

/// Concatenates the attributes `PREFIX0`, `PREFIX1`, ... of each vertex.
std::vector<double> readInfluences(const LazyValues& values, const Primitive& primitive,
                                   std::string_view prefix) {
  const std::size_t vertexCount =
      values.accessors.readAttribute(primitive, "POSITION", 3).size() / 3;
  const std::size_t setCount = countJointSets(primitive);
  std::vector<double> numbers;
  for (std::size_t set = 0; set < setCount; ++set) {
    const std::string name = fmt::format("{}{}", prefix, set);
    const std::vector<double> attribute = findReference(primitive.attributes, name)
                                              ? values.accessors.readAttribute(primitive, name, 4)
                                              : std::vector<double>();
    if (attribute.size() != 4 * vertexCount) {
      values.asset.fail(primitive.offset, "vertex-count",
                        fmt::format("the primitive has {} vertices, but {} has {} elements",
                                    vertexCount, name, attribute.size() / 4));
    }
    numbers.resize(4 * setCount * vertexCount);
    for (std::size_t vertex = 0; vertex < vertexCount; ++vertex) {
      std::copy_n(&attribute[4 * vertex], 4, &numbers[4 * (vertex * setCount + set)]);
    }
  }
  return numbers;
}

std::vector<double> readDisplacements(const LazyValues& values, const Primitive& primitive,
                                      Reference target) {
  const Asset& asset = values.asset;
  const std::size_t vertexCount =
      asset.getAccessor(findReference(primitive.attributes, "POSITION")).count;
  if (const std::size_t count = asset.getAccessor(target).count; count != vertexCount) {
    asset.fail(target.offset, "vertex-count",
               fmt::format("the primitive has {} vertices, but its morph target has {}",
                           vertexCount, count));
  }
  return values.accessors.read(target, 3);
}

}  // namespace

void assignMaterialNames(NodeWriter& writer, NameTable& names, std::uint32_t index) {
  if (!names.materials[index].empty()) return;
  const Material& material = writer.getAsset().materials[index];
  names.materials[index] = writer.makeUniqueName(material.name, "Material", material.offset);
  if (!material.textureTransform) return;
  names.textureTransforms[index] =
      writer.makeUniqueName(material.textureTransform->name, "TextureTransform", material.offset);
}

std::size_t countMorphTargets(const Asset& asset, const Node& node) {
  if (node.mesh.index >= asset.meshes.size()) return 0;
  return asset.meshes[node.mesh.index].targetCount;
}

MeshWriter::MeshWriter(NodeWriter& writer, NameTable& names)
    : writer_(writer),
      asset_(writer.getAsset()),
      accessors_(writer.getValues().accessors),
      names_(names),
      meshNames_(asset_.meshes.size()),
      skinNames_(asset_.skins.size()),
      appearanceNames_(asset_.materials.size()) {}

void MeshWriter::writeInvalidShape(Diagnostic error, std::uint32_t offset) {
  writer_.beginNode("Shape", offset);
  writer_.getBuilder().addDiagnostic(std::move(error), "geometry");
  writer_.endNode();
}

void MeshWriter::writeNodeMesh(std::uint32_t nodeIndex) {
  const Node& node = asset_.nodes[nodeIndex];
  if (!node.mesh) return;
  if (auto error = writer_.captureError(
          [&] { asset_.checkIndex(node.mesh, asset_.meshes.size(), "meshes"); })) {
    return writeInvalidShape(std::move(*error), node.offset);
  }
  const Mesh& mesh = asset_.meshes[node.mesh.index];
  if (mesh.error) return writeInvalidShape(*mesh.error, node.offset);
  // MeshReader expects the deformer to be the first child.
  if (node.skin || mesh.targetCount != 0) writeDeformer(nodeIndex, mesh);
  writeMesh(node.mesh);
  if (!node.hasGpuInstances) return;
  writeInvalidShape(
      asset_.makeError(node.offset, "unsupported", "EXT_mesh_gpu_instancing is not supported",
                       "--keep-going uses one instance, in the node's space"),
      node.offset);
}

void MeshWriter::writeDeformer(std::uint32_t nodeIndex, const Mesh& mesh) {
  const Node& node = asset_.nodes[nodeIndex];
  const std::vector<double>& weights = node.weights.empty() ? mesh.weights : node.weights;
  writer_.beginNode("MeshDeformer", node.offset);
  writer_.setNumbers("weights", weights);
  for (auto entry = names_.morphWeights.lower_bound({nodeIndex, 0});
       entry != names_.morphWeights.end() && entry->first.first == nodeIndex; ++entry) {
    const std::uint32_t target = entry->first.second;
    writer_.beginNode("MorphWeight", node.offset, entry->second);
    writer_.setNumber("target", target);
    if (target < weights.size()) writer_.setNumber("weight", weights[target]);
    writer_.endNode();
  }
  if (node.skin) {
    if (auto error = writer_.captureError([&] { writeSkin(node.skin); })) {
      writer_.getBuilder().addDiagnostic(std::move(*error), "skin");
    }
  }
  writer_.endNode();
}

void MeshWriter::writeSkin(Reference reference) {
  const Skin& skin = asset_.resolve(reference, asset_.skins, "skins");
  Span& name = skinNames_[reference.index];
  if (!name.empty()) return writer_.addUse("MeshSkin", name, skin.offset);
  for (const Reference joint : skin.joints) {
    if (!asset_.resolve(joint, names_.nodes, "nodes").empty()) continue;
    asset_.fail(joint.offset, "bad-index",
                fmt::format("the joint, node {}, is not in the default scene", joint.index));
  }
  name = writer_.makeInternalName(skin.offset);
  writer_.beginNode("MeshSkin", skin.offset, name);
  if (const Reference matrices = skin.inverseBindMatrices) {
    setGeometryField("inverseBindMatrices", countNumbers(matrices), skin.offset,
                     [&asset = asset_, &accessors = accessors_, &skin, matrices] {
                       std::vector<double> numbers = accessors.read(matrices, 16);
                       if (numbers.size() / 16 >= skin.joints.size()) return numbers;
                       asset.fail(
                           matrices.offset, "bad-range",
                           fmt::format("the skin has {} joints, but {} inverse bind matrices",
                                       skin.joints.size(), numbers.size() / 16));
                     });
  }
  for (const Reference joint : skin.joints) {
    writer_.addUse("Transform", names_.nodes[joint.index], joint.offset, "joints");
  }
  writer_.endNode();
}

void MeshWriter::writeMesh(Reference reference) {
  const Mesh& mesh = asset_.meshes[reference.index];
  Span& name = meshNames_[reference.index];
  if (!name.empty()) return writer_.addUse("Group", name, reference.offset);
  name = writer_.makeInternalName(mesh.offset);
  writer_.beginNode("Group", mesh.offset, name);
  for (const Primitive& primitive : mesh.primitives) {
    const Reference positions = findReference(primitive.attributes, "POSITION");
    if (!positions) continue;
    if (auto error = writer_.captureError([&] { std::ignore = asset_.getAccessor(positions); })) {
      writeInvalidShape(std::move(*error), primitive.offset);
    } else {
      writePrimitive(mesh, primitive);
    }
  }
  writer_.endNode();
}

void MeshWriter::writePrimitive(const Mesh& mesh, const Primitive& primitive) {
  const PrimitiveMode mode =
      accessors_.usesDraco(primitive) ? PrimitiveMode::triangles : primitive.mode;
  const bool hasFaces = mode >= PrimitiveMode::triangles;
  const Reference positions = findReference(primitive.attributes, "POSITION");
  writer_.beginNode("Shape", primitive.offset);
  writeAppearance(primitive.material);
  writer_.beginNode(getGeometryType(mode), primitive.offset);
  if (mode != PrimitiveMode::points) {
    setGeometryField(hasFaces ? "index" : "coordIndex",
                     countNumbers(primitive.indices ? primitive.indices : positions),
                     primitive.offset, [&accessors = accessors_, &primitive, mode] {
                       return assembleIndices(mode, accessors.readIndices(primitive));
                     });
  }
  const bool hasNormals = hasFaces && findReference(primitive.attributes, "NORMAL");
  if (hasFaces && !hasNormals) writer_.setLiteral("normalPerVertex", "false");
  if (hasFaces && primitive.material.index < asset_.materials.size() &&
      asset_.materials[primitive.material.index].isDoubleSided) {
    writer_.setLiteral("solid", "false");
  }
  writeCoordinates(mesh, primitive);
  if (hasNormals) {
    writer_.beginNode("Normal", primitive.offset);
    setAttribute("vector", primitive, "NORMAL", 3);
    writer_.endNode();
  }
  if (const Reference colours = findReference(primitive.attributes, "COLOR_0")) {
    const bool hasAlpha =
        colours.index < asset_.accessors.size() && asset_.accessors[colours.index].width == 4;
    writer_.beginNode(hasAlpha ? "ColorRGBA" : "Color", primitive.offset);
    setAttribute("color", primitive, "COLOR_0", hasAlpha ? 4 : 3);
    writer_.endNode();
  }
  writer_.endNode();
  writer_.endNode();
}

void MeshWriter::writeCoordinates(const Mesh& mesh, const Primitive& primitive) {
  const Reference positions = findReference(primitive.attributes, "POSITION");
  const std::size_t jointSetCount = countJointSets(primitive);
  const bool isRigid = jointSetCount == 0 && primitive.targetPositions.empty();
  Span name;
  if (isRigid && !accessors_.usesDraco(primitive)) {
    const auto [entry, isNew] = coordinateNames_.try_emplace(positions.index);
    if (!isNew) return writer_.addUse("Coordinate", entry->second, positions.offset);
    name = entry->second = writer_.makeInternalName(positions.offset);
  }
  writer_.beginNode(isRigid ? "Coordinate" : "MeshCoordinate", positions.offset, name);
  setAttribute("point", primitive, "POSITION", 3);
  const LazyValues& values = writer_.getValues();
  if (jointSetCount != 0) {
    const double numberCount = countNumbers(positions) / 3 * 4 * static_cast<double>(jointSetCount);
    setGeometryField("influenceJoints", numberCount, primitive.offset, [&values, &primitive] {
      return readInfluences(values, primitive, "JOINTS_");
    });
    setGeometryField("influenceWeights", numberCount, primitive.offset, [&values, &primitive] {
      return readInfluences(values, primitive, "WEIGHTS_");
    });
  }
  for (std::size_t index = 0; index < primitive.targetPositions.size(); ++index) {
    const Reference target = primitive.targetPositions[index];
    writer_.beginNode("MorphTarget", target ? target.offset : primitive.offset);
    if (index < mesh.targetNames.size()) {
      writer_.setLazy("name", [&targetName = mesh.targetNames[index]] {
        return Value(std::vector{targetName});
      });
    }
    if (target) {
      setGeometryField(
          "displacements", countNumbers(target), target.offset,
          [&values, &primitive, target] { return readDisplacements(values, primitive, target); });
    }
    writer_.endNode();
  }
  writer_.endNode();
}

void MeshWriter::writeAppearance(Reference reference) {
  if (!reference) return;
  if (auto error = writer_.captureError(
          [&] { asset_.checkIndex(reference, asset_.materials.size(), "materials"); })) {
    return writer_.getBuilder().addDiagnostic(std::move(*error), "appearance");
  }
  const Span name = appearanceNames_[reference.index];
  if (name.empty()) return writeMaterial(reference.index);
  writer_.addUse("Appearance", name, reference.offset);
}

void MeshWriter::writeTextureTransform(const TextureTransform& transform, Span name,
                                       std::uint32_t offset) {
  writer_.beginNode("TextureTransform", offset, name);
  writer_.setNumbers("translation", transform.translation);
  writer_.setNumber("rotation", transform.rotation);
  writer_.setNumbers("scale", transform.scale);
  writer_.setNumbers("center", transform.center);
  writer_.endNode();
}

void MeshWriter::writeMaterial(std::uint32_t index) {
  const Material& material = asset_.materials[index];
  assignMaterialNames(writer_, names_, index);
  appearanceNames_[index] = writer_.makeInternalName(material.offset);
  writer_.beginNode("Appearance", material.offset, appearanceNames_[index]);
  if (material.textureTransform) {
    writeTextureTransform(*material.textureTransform, names_.textureTransforms[index],
                          material.offset);
  }
  writer_.beginNode("PhysicalMaterial", material.offset, names_.materials[index]);
  if (material.error) writer_.getBuilder().addDiagnostic(*material.error);
  writer_.setNumbers("baseColor", std::span(material.baseColor).first(3));
  writer_.setNumbers("emissiveColor", material.emissiveColor);
  writer_.setNumber("metallic", material.metallic);
  writer_.setNumber("roughness", material.roughness);
  if (material.isBlended) writer_.setNumber("transparency", 1 - material.baseColor[3]);
  writer_.endNode();
  writer_.endNode();
}

void MeshWriter::writeUnusedMaterials() {
  for (std::uint32_t index = 0; index < asset_.materials.size(); ++index) {
    if (appearanceNames_[index].empty() && !names_.materials[index].empty()) writeMaterial(index);
  }
}

void MeshWriter::setAttribute(const char* field, const Primitive& primitive, const char* name,
                              std::size_t width) {
  const Reference reference = findReference(primitive.attributes, name);
  setGeometryField(field, countNumbers(reference), reference.offset,
                   [&accessors = accessors_, &primitive, name, width] {
                     return accessors.readAttribute(primitive, name, width);
                   });
}

void MeshWriter::setGeometryField(const char* field, double numberCount, std::uint32_t offset,
                                  std::function<std::vector<double>()> read) {
  LazyValues& values = writer_.getValues();
  values.geometryNumberCount += numberCount;
  writer_.setLazy(field, [&values, offset, read = std::move(read)] {
    values.accessors.checkNumberCount(values.geometryNumberCount, offset);
    return Value(read());
  });
}

double MeshWriter::countNumbers(Reference accessor) const {
  if (accessor.index >= asset_.accessors.size()) return 0;
  return static_cast<double>(asset_.accessors[accessor.index].count) *
         asset_.accessors[accessor.index].width;
}

}  // namespace orrery::gltf
