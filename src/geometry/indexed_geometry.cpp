#include "geometry/indexed_geometry.hpp"

#include <fmt/format.h>

#include <glm/common.hpp>
#include <glm/gtc/color_space.hpp>

namespace orrery {
namespace {

std::vector<glm::dvec4> readColours(const NodeReader& node) {
  const Value value = node.get("color");
  const std::span<const double> numbers = value.numbers();
  const std::size_t width = node.getType().name == "ColorRGBA" ? 4 : 3;
  std::vector<glm::dvec4> colours;
  for (std::size_t i = 0; i + width <= numbers.size(); i += width) {
    const double opacity = width == 4 ? numbers[i + 3] : 1;
    colours.emplace_back(convertToSrgb(node, {numbers[i], numbers[i + 1], numbers[i + 2]}),
                         glm::clamp(opacity, 0.0, 1.0));
  }
  return colours;
}

}  // namespace

void IndexedGeometry::endPart() {
  const std::size_t begin = ends.empty() ? 0 : ends.back();
  const std::size_t minCornerCount = topology == PrimitiveTopology::faces   ? 3
                                     : topology == PrimitiveTopology::lines ? 2
                                                                            : 1;
  if (corners.size() - begin < minCornerCount) {
    corners.resize(begin);
  } else {
    ends.push_back(static_cast<std::uint32_t>(corners.size()));
  }
}

void IndexedGeometry::addPart(std::initializer_list<Corner> part) {
  corners.insert(corners.end(), part);
  endPart();
}

std::optional<IndexedGeometry> buildGeometry(const NodeReader& geometry, int circleSegmentCount) {
  const std::string_view type = geometry.getType().name;
  std::optional<IndexedGeometry> result = type == "ElevationGrid" ? buildElevationGrid(geometry)
                                          : type == "Extrusion"
                                              ? buildExtrusion(geometry)
                                              : buildPrimitive(geometry, circleSegmentCount);
  if (!result) result = buildCoordinateSet(geometry);
  if (!result) return {};
  result->clockwise = !readFlag(geometry, "ccw", true);
  result->twoSided = !readFlag(geometry, "solid", true);
  // Sets of triangles and quads have no crease angle: all their edges are smooth, or none.
  const bool hasCrease = geometry.getType().find("creaseAngle") != invalidField;
  result->creaseAngle = hasCrease ? geometry.get("creaseAngle").number()
                        : readFlag(geometry, "normalPerVertex", false) ? HUGE_VAL
                                                                       : 0;
  return result;
}

CornerFactory::CornerFactory(const NodeReader& geometry, IndexedGeometry& result)
    : geometry_(geometry), result_(&result) {
  if (const auto node = findChildNode(geometry, "color")) result.colours = readColours(*node);
  if (const auto node = findChildNode(geometry, "normal");
      node && result.topology == PrimitiveTopology::faces) {
    result.normals = readVectors(*node, "vector");
  }
  colour_.count = result.colours.size();
  colour_.perVertex = readFlag(geometry, "colorPerVertex", true);
  colour_.index = geometry.get(colour_.indexField);
  normal_.count = result.normals.size();
  normal_.perVertex = readFlag(geometry, "normalPerVertex", true);
  normal_.index = geometry.get(normal_.indexField);
}

Corner CornerFactory::operator()(std::uint32_t point, std::size_t position, std::size_t part) {
  return {point, selectAttributeIndex(colour_, point, position, part),
          selectAttributeIndex(normal_, point, position, part)};
}

std::uint32_t CornerFactory::selectAttributeIndex(Attribute& attribute, std::uint32_t point,
                                                  std::size_t position, std::size_t part) {
  if (attribute.count == 0) return invalidIndex;
  const std::span<const double> index = attribute.index.numbers();
  const std::size_t entry = attribute.perVertex ? position : part;
  const double selected = index.empty()          ? double(attribute.perVertex ? point : part)
                          : entry < index.size() ? index[entry]
                                                 : -1;
  if (selected >= 0 && selected < double(attribute.count))
    return static_cast<std::uint32_t>(selected);

  const std::string_view field = index.empty() ? attribute.field : attribute.indexField;
  const SceneGraph& graph = geometry_.getSceneGraph();
  result_->warnings.push_back(
      {Severity::warning, "bad-index",
       graph.getLocation(FieldRef{geometry_.getNode(), geometry_.getType().find(field)}),
       fmt::format("{} has no {} for {} {}", graph.describeNode(geometry_.getNode()),
                   attribute.field, attribute.perVertex ? "vertex" : "part",
                   attribute.perVertex ? point : part)});
  attribute.count = 0;
  return invalidIndex;
}

std::optional<NodeReader> findChildNode(const NodeReader& node, std::string_view field) {
  const FieldIndex index = node.getType().find(field);
  if (index == invalidField || node.getType().fields[index].type.element != Element::Node)
    return {};
  return node.findChild(index);
}

std::vector<NodeId> readNodeList(const NodeReader& node, std::string_view field) {
  const SceneGraph& graph = node.getSceneGraph();
  const Value value = node.get(field);
  std::vector<NodeId> nodes;
  for (const double number : value.numbers()) {
    const bool isLoaded = number >= 0 && number < static_cast<double>(graph.nodes.size());
    nodes.push_back(isLoaded ? graph.resolveBuiltInNode(static_cast<std::uint32_t>(number))
                             : invalidNode);
  }
  return nodes;
}

glm::dvec3 convertToSrgb(const NodeReader& node, const glm::dvec3& colour) {
  const glm::dvec3 clamped = glm::clamp(colour, 0.0, 1.0);
  const bool isLinear = node.getSceneGraph().getDocument(node.getNode()).encoding == Encoding::gltf;
  return isLinear ? glm::convertLinearToSRGB(clamped, 2.4) : clamped;
}

bool readFlag(const NodeReader& node, std::string_view field, bool defaultValue) {
  const FieldIndex index = node.getType().find(field);
  return index == invalidField ? defaultValue : node.get(index).boolean();
}

std::vector<glm::dvec3> readVectors(const NodeReader& node, std::string_view field) {
  const FieldIndex index = node.getType().find(field);
  if (index == invalidField) return {};
  const std::size_t width = node.getType().fields[index].type.width();
  if (width != 2 && width != 3) return {};
  const Value value = node.get(index);
  const std::span<const double> numbers = value.numbers();
  std::vector<glm::dvec3> vectors;
  vectors.reserve(numbers.size() / width);
  for (std::size_t i = 0; i + width <= numbers.size(); i += width) {
    vectors.emplace_back(numbers[i], numbers[i + 1], width == 3 ? numbers[i + 2] : 0);
  }
  return vectors;
}

}  // namespace orrery
