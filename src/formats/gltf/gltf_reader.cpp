// glTF 2.0 as a Document: a Transform for each node of the default scene, Shapes for its meshes,
// and timers and interpolators for the animations. Buffers are decoded only when a run needs them.
#include <fmt/format.h>

#include <algorithm>
#include <cstring>
#include <glm/gtc/type_ptr.hpp>
#include <ranges>

#include "base/strings.hpp"
#include "formats/gltf/conversion.hpp"
#include "formats/readers.hpp"
#include "math/transform_parts.hpp"

namespace orrery::gltf {
namespace {

struct GlbChunks {
  Span json{};
  std::optional<Span> binary{};
};

GlbChunks findGlbChunks(const std::string& name, std::string_view bytes) {
  constexpr std::size_t fileHeaderSize = 12;
  constexpr std::size_t chunkHeaderSize = 8;
  const Location location{name, 1, 1};
  const auto requireBytes = [&](std::size_t end, std::string_view part) {
    if (end <= bytes.size()) return;
    throw Error("syntax",
                fmt::format("the GLB {} ends at byte {}, but only {} bytes are available", part,
                            end, bytes.size()),
                location, "is the file truncated?");
  };
  const auto readWord = [&](std::size_t offset) {
    std::uint32_t word = 0;
    std::memcpy(&word, bytes.data() + offset, sizeof word);
    return word;
  };
  requireBytes(fileHeaderSize + chunkHeaderSize, "header");
  if (readWord(4) != 2) {
    throw Error("unsupported", fmt::format("GLB version {} is not supported", readWord(4)),
                location, "convert the file to glTF 2.0");
  }
  requireBytes(readWord(8), "container");
  bytes = bytes.substr(0, readWord(8));

  GlbChunks chunks;
  for (std::size_t offset = fileHeaderSize; offset + chunkHeaderSize <= bytes.size();) {
    const std::string_view type = bytes.substr(offset + 4, 4);
    const Span chunk{static_cast<std::uint32_t>(offset + chunkHeaderSize), readWord(offset)};
    if (offset == fileHeaderSize && type == "JSON") chunks.json = chunk;
    if (!chunks.binary && type == std::string_view("BIN\0", 4)) chunks.binary = chunk;
    offset = std::size_t{chunk.offset} + chunk.size;
    requireBytes(offset, "chunk");
  }
  if (chunks.json.empty()) throw Error("syntax", "the first GLB chunk is not JSON", location);
  return chunks;
}

/// Required extensions that are implemented, or that only affect shading, textures or metadata.
bool isSupportedExtension(std::string_view name) {
  constexpr auto fragments = std::to_array<std::string_view>(
      {"KHR_animation_pointer", "KHR_node_visibility", "KHR_mesh_quantization",
       "KHR_draco_mesh_compression", "_meshopt_compression", "_mesh_primitive_restart",
       "EXT_mesh_gpu_instancing", "_materials_", "_texture_", "_lights_", "MSFT_packing_",
       "KHR_technique", "KHR_blend", "KHR_xmp", "KHR_audio", "KHR_node_selectability",
       "KHR_node_hoverability", "EXT_mesh_features", "EXT_structural_metadata"});
  return std::ranges::any_of(fragments,
                             [&](std::string_view fragment) { return name.contains(fragment); });
}

void checkExtensions(const Asset& asset, Document& document) {
  const auto makeError = [&](const NamedReference& extension, std::string_view consequence) {
    return asset.makeError(extension.reference.offset, "unsupported",
                           fmt::format("the extension {} is not supported, {}",
                                       truncateText(extension.name), consequence),
                           "--keep-going ignores it");
  };
  const auto required = std::ranges::find_if_not(asset.requiredExtensions, isSupportedExtension,
                                                 &NamedReference::name);
  if (required != asset.requiredExtensions.end()) {
    return document.errors.push_back(makeError(*required, "and the file requires it"));
  }
  for (const std::string_view name : {"KHR_interactivity", "KHR_physics_rigid_bodies"}) {
    const auto used = std::ranges::find(asset.usedExtensions, name, &NamedReference::name);
    if (used == asset.usedExtensions.end()) continue;
    document.errors.push_back(makeError(*used, "and it can move nodes"));
  }
}

/// A node of the default scene.
struct TraversalEntry {
  std::uint32_t node;
  std::size_t depth;
};

std::vector<Reference> listRootNodes(const Asset& asset) {
  if (asset.scene || !asset.scenes.empty()) {
    return asset.resolve(asset.scene ? asset.scene : Reference{0, 0}, asset.scenes, "scenes").nodes;
  }
  // Without scenes, every tree is played.
  std::vector<bool> isChild(asset.nodes.size());
  for (const Node& node : asset.nodes) {
    for (const Reference child : node.children) {
      if (child.index < isChild.size()) isChild[child.index] = true;
    }
  }
  std::vector<Reference> roots;
  for (std::uint32_t index = 0; index < asset.nodes.size(); ++index) {
    if (!isChild[index]) roots.push_back({index, asset.nodes[index].offset});
  }
  return roots;
}

/// The default scene in depth-first order. An invalid child is omitted, with an error.
std::vector<TraversalEntry> traverseScene(NodeWriter& writer) {
  const Asset& asset = writer.getAsset();
  std::vector<TraversalEntry> order;
  std::vector<bool> isVisited(asset.nodes.size());
  std::vector<std::pair<Reference, std::size_t>> stack;
  const auto pushChildren = [&](const std::vector<Reference>& children, std::size_t depth) {
    for (const Reference child : std::views::reverse(children)) stack.emplace_back(child, depth);
  };
  pushChildren(listRootNodes(asset), 0);
  while (!stack.empty()) {
    const auto [reference, depth] = stack.back();
    stack.pop_back();
    auto error = writer.captureError([&] {
      const Node& node = asset.resolve(reference, asset.nodes, "nodes");
      if (isVisited[reference.index]) {
        asset.fail(reference.offset, "bad-hierarchy",
                   fmt::format("node {} is its own ancestor, or has more than one parent",
                               reference.index));
      }
      isVisited[reference.index] = true;
      order.push_back({reference.index, depth});
      pushChildren(node.children, depth + 1);
    });
    if (error) writer.getDocument().errors.push_back(std::move(*error));
  }
  if (asset.scenes.empty() && order.size() < asset.nodes.size()) {
    const auto index = std::ranges::find(isVisited, false) - isVisited.begin();
    writer.getDocument().errors.push_back(
        asset.makeError(asset.nodes[index].offset, "bad-hierarchy",
                        fmt::format("node {} is in or below a cycle of nodes", index)));
  }
  return order;
}

/// A name in the file has priority over a generated one, and a node over an animation.
NameTable assignNames(NodeWriter& writer, std::span<const TraversalEntry> order) {
  const Asset& asset = writer.getAsset();
  NameTable names{.nodes = std::vector<Span>(asset.nodes.size()),
                  .animations = {},
                  .materials = std::vector<Span>(asset.materials.size()),
                  .textureTransforms = std::vector<Span>(asset.materials.size()),
                  .morphWeights = {}};
  for (const auto [index, depth] : order) {
    names.nodes[index] = writer.claimName(asset.nodes[index].name, asset.nodes[index].offset);
  }
  for (const auto [index, depth] : order) {
    if (!names.nodes[index].empty()) continue;
    const Node& node = asset.nodes[index];
    names.nodes[index] = writer.makeUniqueName(node.name, "Node", node.offset);
  }
  for (const Animation& animation : asset.animations) {
    names.animations.push_back(
        writer.makeUniqueName(animation.name, "Animation", animation.offset));
  }
  return names;
}

void setMatrixFields(NodeWriter& writer, const Node& node) {
  const glm::dmat4 matrix = glm::make_mat4(node.matrix->data());
  constexpr double tolerance = 1e-5;
  if (std::max({std::abs(matrix[0][3]), std::abs(matrix[1][3]), std::abs(matrix[2][3]),
                std::abs(matrix[3][3] - 1)}) > tolerance) {
    writer.getBuilder().addDiagnostic(
        writer.getAsset().makeError(node.offset, "bad-value",
                                    "the last row of the node's matrix is not 0 0 0 1",
                                    "glTF stores matrices in column-major order"),
        "translation");
  }
  const TransformParts parts = TransformParts::fromMatrix(matrix);
  writer.setLazy("translation", [value = parts.translation] { return Value(value); });
  writer.setLazy("rotation", [value = parts.rotation] { return Value(value); });
  writer.setLazy("scale", [value = parts.scale] { return Value(value); });
  writer.setLazy("scaleOrientation", [value = parts.scaleOrientation] { return Value(value); });
}

void setTransformFields(NodeWriter& writer, const Node& node) {
  if (!node.isVisible) writer.setLiteral("visible", "false");
  // As in three.js, the matrix has priority.
  if (node.matrix) return setMatrixFields(writer, node);
  if (node.translation) writer.setNumbers("translation", *node.translation);
  if (node.scale) writer.setNumbers("scale", *node.scale);
  if (!node.rotation) return;
  writer.setLazy("rotation", [&node] {
    const auto [x, y, z, w] = *node.rotation;
    // Dividing first keeps the length from overflowing. The zero quaternion becomes the identity.
    const double largest = std::max({std::abs(x), std::abs(y), std::abs(z), std::abs(w)});
    return Value(glm::normalize(glm::dquat(w, x, y, z) / (largest > 0 ? largest : 1)));
  });
}

void writeScene(Document& document, LazyValues& values) {
  NodeWriter writer(document, values);
  const Asset& asset = values.asset;
  checkExtensions(asset, document);
  for (const auto& [name, number] : asset.bakeProperties) {
    writer.getBuilder().addMetadata("orrery:" + name, fmt::format("{}", number));
  }
  const std::vector<TraversalEntry> order = traverseScene(writer);
  NameTable names = assignNames(writer, order);
  writeAnimations(writer, names);

  MeshWriter meshes(writer, names);
  std::size_t openCount = 0;
  for (const auto [index, depth] : order) {
    for (; openCount > depth; --openCount) writer.endNode();
    writer.beginNode("Transform", asset.nodes[index].offset, names.nodes[index]);
    ++openCount;
    setTransformFields(writer, asset.nodes[index]);
    meshes.writeNodeMesh(index);
  }
  for (; openCount > 0; --openCount) writer.endNode();
  meshes.writeUnusedMaterials();
}

}  // namespace
}  // namespace orrery::gltf

namespace orrery {

std::unique_ptr<Document> readGltf(std::string name, std::string bytes,
                                   const ReadContext& context) {
  std::string json;
  std::optional<Span> binaryChunk;
  if (bytes.starts_with("glTF")) {
    const gltf::GlbChunks chunks = gltf::findGlbChunks(name, bytes);
    std::string_view text = std::string_view(bytes).substr(chunks.json.offset, chunks.json.size);
    // Some exporters pad with zeros instead of spaces.
    text = text.substr(0, text.find_last_not_of('\0') + 1);
    json.reserve(text.size() + gltf::jsonPaddingBytes);
    preferHugePages(json.data(), text.size());
    json = text;
    binaryChunk = chunks.binary;
  } else {
    json = std::exchange(bytes, {});
  }
  // The padding stays in the string's capacity.
  json.append(gltf::jsonPaddingBytes, '\0');
  json.resize(json.size() - gltf::jsonPaddingBytes);

  auto document = std::make_unique<Document>(std::move(name), std::move(json));
  document->encoding = Encoding::gltf;
  auto values = std::make_unique<gltf::LazyValues>(document->source, std::move(bytes), binaryChunk,
                                                   context.urlMap);
  document->referencedFiles = values->accessors.listFiles();
  gltf::writeScene(*document, *values);
  document->decoder = std::move(values);
  return document;
}

}  // namespace orrery
