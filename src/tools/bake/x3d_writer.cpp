// Serializes a Model as X3D 4.0 in the XML encoding.
#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <glm/gtc/quaternion.hpp>
#include <glm/gtc/type_ptr.hpp>
#include <sstream>
#include <utility>

#include "math/decomposition.hpp"
#include "math/factors.hpp"
#include "scene/unnamed.hpp"
#include "tools/bake/humanoid_layout.hpp"
#include "tools/bake/metadata.hpp"
#include "tools/bake/x3d_animation_writer.hpp"
#include "tools/bake/x3d_values.hpp"

namespace orrery::bake {
namespace {

using NodeRole = HumanoidLayout::NodeRole;

template <class Vector>
std::string formatFloatVectors(const std::vector<Vector>& vectors) {
  if (vectors.empty()) return {};
  return fmt::format(
      "{}",
      fmt::join(std::span(glm::value_ptr(vectors[0]), vectors.size() * Vector::length()), " "));
}

std::string formatX3dVector(const glm::dvec3& v) {
  return formatX3dValue(std::array{v.x, v.y, v.z});
}
std::string formatX3dRotation(const glm::dquat& q) {
  return formatX3dValue(std::array{q.x, q.y, q.z, q.w});
}

std::string formatFaceIndices(const Mesh& mesh, std::size_t offset) {
  const std::size_t cornerCount = mesh.topology == PrimitiveTopology::faces   ? 3
                                  : mesh.topology == PrimitiveTopology::lines ? 2
                                                                              : 1;
  std::vector<std::int64_t> indices;
  for (std::size_t i = 0; i < mesh.indices.size(); ++i) {
    // A point becomes a line of zero length.
    indices.insert(indices.end(), cornerCount == 1 ? 2 : 1,
                   static_cast<std::int64_t>(mesh.indices[i] + offset));
    if ((i + 1) % cornerCount == 0) indices.push_back(-1);
  }
  return fmt::format("{}", fmt::join(indices, " "));
}

/// `channel` with only the components from `first` to `first + width`.
KeyChannel sliceComponents(const KeyChannel& channel, std::size_t first, std::size_t width) {
  KeyChannel slice{{width, false, channel.format.tolerance}, {}, {}, channel.discontinuities};
  for (std::size_t i = 0; i < channel.times.size(); ++i)
    slice.addKey(channel.times[i], channel.getValue(i).subspan(first, width));
  return slice;
}

class X3dModelWriter {
 public:
  explicit X3dModelWriter(const Model& model)
      : model_(model), humanoid_(planHumanoid(model)), animations_(model) {}

  std::string write() && {
    const pugi::xml_node root =
        appendX3dElement(document_, "X3D", {{"profile", "Immersive"}, {"version", "4.0"}});
    writeHead(root);
    scene_ = appendX3dElement(root, "Scene");
    if (humanoid_ && humanoid_->anchor == invalidIndex) addHumanoid(scene_);
    for (std::uint32_t i = 0; i < model_.nodes.size(); ++i) addNode(i);
    for (std::uint32_t i = 0; i < model_.nodes.size(); ++i) addRigidAndMorphedShapes(i);
    if (humanoid_) addSkins();
    resolveSharedElements();
    animations_.write(scene_);
    std::ostringstream text;
    text << "<?xml version=\"1.0\" encoding=\"UTF-8\"?>\n";
    document_.save(text, " ", pugi::format_indent | pugi::format_no_declaration);
    return std::move(text).str();
  }

 private:
  /// One primitive's part of a Coordinate node.
  struct PointRange {
    const ModelNode* node;
    const ModelMesh* mesh;
  };

  /// An entry of the humanoid's `joints`.
  struct JointBinding {
    pugi::xml_node element;
    glm::dmat4 inverseBindMatrix;
    std::vector<std::size_t> pointIndices{};
    std::vector<float> weights{};
  };

  void writeHead(pugi::xml_node root) const {
    const pugi::xml_node head = appendX3dElement(root, "head");
    if (humanoid_) appendX3dElement(head, "component", {{"name", "HAnim"}, {"level", "2"}});
    if (std::ranges::any_of(model_.materials, [](const ModelMaterial& material) {
          return material.textureTransform.has_value();
        })) {
      appendX3dElement(head, "component", {{"name", "Interpolation"}, {"level", "3"}});
    }
    const auto addMetadata = [&](std::string_view name, double number) {
      appendX3dElement(head, "meta",
                       {{"name", std::string(name)}, {"content", fmt::format("{}", number)}});
    };
    addMetadata(toleranceMetadataName, model_.tolerance);
    if (model_.frameRate > 0) addMetadata(frameRateMetadataName, model_.frameRate);
    if (model_.epoch != 0) addMetadata(epochMetadataName, model_.epoch);
    for (const ModelAnimation& animation : model_.animations) {
      if (animation.autoplays && animation.isTruncated)
        addMetadata(endMetadataName, animation.duration);
    }
  }

  [[nodiscard]] NodeRole getRole(std::uint32_t index) const {
    return humanoid_ && index != invalidIndex ? humanoid_->roles[index] : NodeRole::plain;
  }

  std::string makeAuxiliaryName(std::string_view role) {
    return animations_.makeUniqueName(fmt::format("{}_{}", auxiliaryPrefix, role));
  }

  void addHumanoid(pugi::xml_node parent) {
    humanoidElement_ = appendX3dElement(
        parent, "HAnimHumanoid",
        {{"DEF", makeAuxiliaryName("humanoid")}, {"name", "humanoid"}, {"version", "2.0"}});
  }

  /// The element for the shapes and Transforms in a node's space. A joint needs a segment for them.
  pugi::xml_node getContainer(std::uint32_t index) {
    if (index == invalidIndex) return scene_;
    if (getRole(index) != NodeRole::joint) return elements_[index];
    pugi::xml_node& segment = segments_[index];
    if (!segment)
      segment = appendX3dElement(elements_[index], "HAnimSegment",
                                 {{"name", model_.nodes[index].name + "_segment"}});
    return segment;
  }

  void addNode(std::uint32_t index) {
    const ModelNode& node = model_.nodes[index];
    const NodeRole role = getRole(index);
    const bool isInHumanoid = role != NodeRole::plain && node.parent == humanoid_->anchor;
    const pugi::xml_node parent = isInHumanoid              ? humanoidElement_
                                  : role == NodeRole::joint ? elements_[node.parent]
                                                            : getContainer(node.parent);
    const auto formatField = [](const ModelProperty& property, std::string_view defaultText) {
      std::string text = formatX3dValue(property.value);
      return text == defaultText ? std::string() : text;
    };
    const pugi::xml_node element = elements_.emplace_back(appendX3dElement(
        parent, role == NodeRole::joint ? "HAnimJoint" : "Transform",
        {{"DEF", node.name},
         {"name", role == NodeRole::joint ? node.name : ""},
         {"containerField", !isInHumanoid             ? ""
                            : role == NodeRole::joint ? "skeleton"
                                                      : "skin"},
         {"translation", formatField(node.translation, "0 0 0")},
         {"rotation", formatField(node.rotation, "0 0 1 0")},
         {"scale", formatField(node.scale, "1 1 1")},
         {"visible", node.visibility.value == std::vector<double>{0} ? "false" : ""}}));
    addChannels(node.translation, "PositionInterpolator", element, "translation");
    addChannels(node.rotation, "OrientationInterpolator", element, "rotation");
    addChannels(node.scale, "PositionInterpolator", element, "scale");
    for (const auto& [animation, keys] : node.visibility.channels) {
      const std::vector<bool> flags(keys.values.begin(), keys.values.end());
      animations_.addChannel(animation, "BooleanSequencer", keys,
                             fmt::format("{}", fmt::join(flags, " ")), element, "visible");
    }
    if (humanoid_ && humanoid_->anchor == index) addHumanoid(element);
  }

  void addChannels(const ModelProperty& property, const char* nodeType, pugi::xml_node target,
                   const char* field) {
    for (const auto& [animation, keys] : property.channels) {
      animations_.addChannel(animation, nodeType, keys, formatX3dKeyValues(keys), target, field);
    }
  }

  /// Makes `element` a USE if `key` has been defined, and returns whether it did.
  template <class Key>
  bool reuseElement(std::map<Key, pugi::xml_node>& definitions, const Key& key,
                    pugi::xml_node element) {
    const auto [entry, isNew] = definitions.try_emplace(key, element);
    if (isNew) return false;
    // A DEF must precede its USEs in the document, but shapes are not appended in that order.
    sharedElements_[entry->second].push_back(element);
    return true;
  }

  /// Gives each set of shared elements one DEF, at the first of them in document order.
  void resolveSharedElements() {
    std::map<pugi::xml_node, pugi::xml_node> definitionByUse;
    for (const auto& [definition, uses] : sharedElements_) {
      for (const pugi::xml_node use : uses) definitionByUse[use] = definition;
      definitionByUse[definition] = definition;
    }
    std::vector<pugi::xml_node> ordered;
    (void)document_.find_node([&](pugi::xml_node element) {
      if (definitionByUse.contains(element)) ordered.push_back(element);
      return false;
    });
    std::set<pugi::xml_node> placed;
    for (pugi::xml_node element : ordered) {
      pugi::xml_node definition = definitionByUse[element];
      if (!definition.attribute("DEF")) {
        definition.prepend_attribute("DEF").set_value(
            animations_.makeUniqueName(std::string(unnamedPrefix)).c_str());
      }
      const std::string name = definition.attribute("DEF").value();
      if (placed.insert(definition).second && element != definition) {
        pugi::xml_node oldParent = definition.parent();
        const pugi::xml_node use = oldParent.insert_child_before(definition.name(), definition);
        element.parent().insert_move_before(definition, element);
        element = oldParent.insert_move_before(element, use);
        oldParent.remove_child(use);
      }
      if (element != definition) element.append_attribute("USE").set_value(name.c_str());
    }
  }

  void addTextureTransform(pugi::xml_node appearance, const ModelTextureTransform& transform) {
    pugi::xml_node element = appendX3dElement(
        appearance, "TextureTransform",
        {{"DEF", transform.name.empty() ? "" : animations_.makeUniqueName(transform.name)}});
    for (std::size_t i = 0; i < textureTransformFields.size(); ++i) {
      const char* field = textureTransformFields.at(i);
      const ModelProperty& property = transform.properties.at(i);
      element.append_attribute(field).set_value(formatX3dValue(property.value).c_str());
      addChannels(property,
                  property.value.size() == 1 ? "ScalarInterpolator" : "PositionInterpolator2D",
                  element, field);
    }
  }

  void addMaterial(pugi::xml_node shape, std::uint32_t index) {
    const pugi::xml_node appearance = appendX3dElement(shape, "Appearance");
    if (reuseElement(materialElements_, index, appearance)) return;
    const ModelMaterial& material = model_.materials[index];
    pugi::xml_node element = appendX3dElement(appearance, "Material");
    if (material.textureTransform) addTextureTransform(appearance, *material.textureTransform);
    const std::span<const double> base = material.baseColour.value;
    if (!material.name.empty())
      element.append_attribute("DEF").set_value(animations_.makeUniqueName(material.name).c_str());
    element.append_attribute("diffuseColor").set_value(formatX3dValue(base.first(3), 1, 8).c_str());
    element.append_attribute("emissiveColor")
        .set_value(formatX3dValue(material.emissiveColour.value, 1, 8).c_str());
    element.append_attribute("transparency")
        .set_value(formatX3dValue(std::array{1 - base[3]}, 1, 8).c_str());
    addChannels(material.emissiveColour, "ColorInterpolator", element, "emissiveColor");
    for (const auto& [animation, keys] : material.baseColour.channels) {
      const KeyChannel colours = sliceComponents(keys, 0, 3);
      animations_.addChannel(animation, "ColorInterpolator", colours, formatX3dKeyValues(colours),
                             element, "diffuseColor");
      KeyChannel transparencies = sliceComponents(keys, 3, 1);
      if (std::ranges::all_of(transparencies.values,
                              [&](double opacity) { return opacity == base[3]; }))
        continue;
      for (double& value : transparencies.values) value = 1 - value;
      animations_.addChannel(animation, "ScalarInterpolator", transparencies,
                             formatX3dKeyValues(transparencies), element, "transparency");
    }
  }

  /// Returns the empty geometry element of a new Shape.
  pugi::xml_node addShape(pugi::xml_node parent, const ModelPrimitive& primitive, bool isSkin) {
    const pugi::xml_node shape = appendX3dElement(
        parent, "Shape", {{"containerField", parent == humanoidElement_ ? "skin" : ""}});
    addMaterial(shape, primitive.material);
    const PrimitiveTopology topology = model_.meshes[primitive.mesh].geometry.topology;
    // A PointSet would draw all points of a shared Coordinate.
    return appendX3dElement(shape, topology == PrimitiveTopology::faces ? "IndexedFaceSet"
                                   : topology == PrimitiveTopology::points && !isSkin
                                       ? "PointSet"
                                       : "IndexedLineSet");
  }

  /// Sets the indices and colours. The mesh's points start at `offset` in the Coordinate.
  static void setTopology(pugi::xml_node geometry, const Mesh& mesh, std::size_t offset) {
    if (std::string_view(geometry.name()) != "PointSet") {
      geometry.append_attribute("coordIndex").set_value(formatFaceIndices(mesh, offset).c_str());
    }
    if (mesh.topology == PrimitiveTopology::faces && mesh.twoSided)
      geometry.append_attribute("solid").set_value("false");
    if (mesh.colours.empty()) return;
    if (offset != 0)
      geometry.append_attribute("colorIndex").set_value(formatFaceIndices(mesh, 0).c_str());
    appendX3dElement(geometry, "ColorRGBA", {{"color", formatFloatVectors(mesh.colours)}});
  }

  void addRigidAndMorphedShapes(std::uint32_t index) {
    const ModelNode& node = model_.nodes[index];
    if (!node.joints.empty()) return;
    for (const ModelPrimitive& primitive : node.primitives) {
      const ModelMesh& mesh = model_.meshes[primitive.mesh];
      const pugi::xml_node geometry = addShape(getContainer(index), primitive, false);
      if (mesh.morphTargets.empty() && reuseElement(geometryElements_, primitive.mesh, geometry))
        continue;
      setTopology(geometry, mesh.geometry, 0);
      setPoints(appendX3dElement(geometry, "Coordinate"), {{&node, &mesh}});
      if (!mesh.geometry.normals.empty())
        appendX3dElement(geometry, "Normal",
                         {{"vector", formatFloatVectors(mesh.geometry.normals)}});
    }
  }

  /// The points of `ranges` with the morph weights that `getWeights` returns for each node.
  template <class GetWeights>
  static std::string formatMorphedPoints(std::span<const PointRange> ranges,
                                         GetWeights getWeights) {
    std::vector<glm::vec3> points;
    for (const auto& [node, mesh] : ranges) {
      const std::vector<double> weights = getWeights(node->morphWeights);
      for (std::size_t vertex = 0; vertex < mesh->geometry.positions.size(); ++vertex) {
        glm::dvec3 point = mesh->geometry.positions[vertex];
        for (std::size_t i = 0; i < weights.size(); ++i)
          point += weights[i] * glm::dvec3(mesh->morphTargets[i][vertex]);
        points.emplace_back(point);
      }
    }
    return formatFloatVectors(points);
  }

  /// Sets the points of a Coordinate, and adds a CoordinateInterpolator for each animation of them.
  void setPoints(pugi::xml_node coordinate, const std::vector<PointRange>& ranges) {
    const auto getRestWeights = [](const ModelProperty& weights) { return weights.value; };
    coordinate.append_attribute("point").set_value(
        formatMorphedPoints(ranges, getRestWeights).c_str());
    std::map<std::size_t, std::set<double>> keyTimes;
    for (const PointRange& range : ranges) {
      for (const auto& [animation, keys] : range.node->morphWeights.channels)
        keyTimes[animation].insert_range(keys.times);
    }
    for (const auto& [animation, times] : keyTimes) {
      std::string keyValues;
      for (const double time : times) {
        if (!keyValues.empty()) keyValues += ", ";
        keyValues += formatMorphedPoints(ranges, [&](const ModelProperty& weights) {
          const auto channel =
              std::ranges::find(weights.channels, animation, &ModelProperty::Channel::animation);
          return channel == weights.channels.end() ? weights.value : channel->keys.evaluate(time);
        });
      }
      animations_.addChannel(animation, "CoordinateInterpolator",
                             {.times = {times.begin(), times.end()}}, std::move(keyValues),
                             coordinate, "point");
    }
  }

  /// A joint has one binding, so each further inverse bind matrix needs an auxiliary child.
  JointBinding& findBinding(std::uint32_t joint, const glm::dmat4& matrix) {
    const std::array<double, 12> key = toPose(matrix);
    if (const auto found = bindingIndices_.find({joint, key}); found != bindingIndices_.end())
      return bindings_[found->second];
    bindingIndices_[{joint, key}] = bindings_.size();
    const AxesDecomposition axes = decomposeAxes(matrix);
    const glm::dmat3 residual =
        glm::dmat3(matrix) -
        glm::dmat3(
            glm::scale(glm::mat4_cast(axes.rotation.value_or(glm::dquat(1, 0, 0, 0))), axes.scale));
    const bool hasShear = !axes.rotation || glm::length(residual[0]) + glm::length(residual[1]) +
                                                    glm::length(residual[2]) >
                                                5e-7 * glm::length(axes.scale);
    if (joint != humanoid_->anchor && !hasShear && boundJoints_.insert(joint).second)
      return bindings_.emplace_back(elements_[joint], matrix);

    const std::string name = makeAuxiliaryName("joint");
    const Factors factors = computeSingularFactors(matrix);
    const bool isRoot = joint == humanoid_->anchor;
    return bindings_.emplace_back(
        appendX3dElement(
            isRoot ? humanoidElement_ : elements_[joint], "HAnimJoint",
            {{"DEF", name},
             {"name", name},
             {"containerField", isRoot ? "skeleton" : ""},
             {"translation", formatX3dVector(matrix[3])},
             {"rotation", formatX3dRotation(factors.outer * glm::conjugate(factors.axes))},
             {"scale", formatX3dVector(factors.scale)},
             {"scaleOrientation", formatX3dRotation(factors.axes)}}),
        glm::dmat4(1));
  }

  void addInfluences(const ModelNode& node, const ModelMesh& mesh, std::size_t offset) {
    for (std::size_t vertex = 0; vertex < mesh.geometry.pointIndices.size(); ++vertex) {
      for (const auto& [joint, weight] :
           mesh.skin->getInfluences(mesh.geometry.pointIndices[vertex])) {
        JointBinding& binding =
            findBinding(node.joints[joint], mesh.skin->inverseBindMatrices[joint]);
        binding.pointIndices.push_back(offset + vertex);
        binding.weights.push_back(static_cast<float>(weight));
      }
    }
  }

  void addSkins() {
    const std::string pointsName = makeAuxiliaryName("skin_points"),
                      normalsName = makeAuxiliaryName("skin_normals");
    pugi::xml_node normals = appendX3dElement(
        humanoidElement_, "Normal", {{"DEF", normalsName}, {"containerField", "skinNormal"}});
    pugi::xml_node points = appendX3dElement(
        humanoidElement_, "Coordinate", {{"DEF", pointsName}, {"containerField", "skinCoord"}});
    humanoidElement_.prepend_move(normals);
    humanoidElement_.prepend_move(points);
    std::vector<PointRange> ranges;
    std::vector<glm::vec3> normalVectors;
    for (std::uint32_t i = 0; i < model_.nodes.size(); ++i) {
      const ModelNode& node = model_.nodes[i];
      if (node.joints.empty()) continue;
      for (const ModelPrimitive& primitive : node.primitives) {
        const ModelMesh& mesh = model_.meshes[primitive.mesh];
        const std::size_t offset = normalVectors.size();
        const pugi::xml_node geometry = addShape(
            getRole(i) == NodeRole::skin ? elements_[i] : humanoidElement_, primitive, true);
        setTopology(geometry, mesh.geometry, offset);
        appendX3dElement(geometry, "Coordinate", {{"USE", pointsName}});
        if (!mesh.geometry.normals.empty())
          appendX3dElement(geometry, "Normal", {{"USE", normalsName}});
        addInfluences(node, mesh, offset);
        ranges.push_back({&node, &mesh});
        normalVectors.append_range(mesh.geometry.normals);
        normalVectors.resize(offset + mesh.geometry.positions.size(), {0, 0, 1});
      }
    }
    setPoints(points, ranges);
    normals.append_attribute("vector").set_value(formatFloatVectors(normalVectors).c_str());
    writeBindings();
  }

  void writeBindings() {
    std::vector<std::string> positions, rotations, scales;
    for (JointBinding& binding : bindings_) {
      binding.element.append_attribute("skinCoordIndex")
          .set_value(fmt::format("{}", fmt::join(binding.pointIndices, " ")).c_str());
      binding.element.append_attribute("skinCoordWeight")
          .set_value(fmt::format("{}", fmt::join(binding.weights, " ")).c_str());
      appendX3dElement(
          humanoidElement_, "HAnimJoint",
          {{"USE", binding.element.attribute("DEF").value()}, {"containerField", "joints"}});
      const AxesDecomposition axes = decomposeAxes(binding.inverseBindMatrix);
      positions.push_back(formatX3dVector(binding.inverseBindMatrix[3]));
      rotations.push_back(formatX3dRotation(axes.rotation.value_or(glm::dquat(1, 0, 0, 0))));
      scales.push_back(formatX3dVector(axes.scale));
    }
    for (const auto& [field, values] : {std::pair{"jointBindingPositions", &positions},
                                        {"jointBindingRotations", &rotations},
                                        {"jointBindingScales", &scales}}) {
      humanoidElement_.append_attribute(field).set_value(
          fmt::format("{}", fmt::join(*values, ", ")).c_str());
    }
  }

  const Model& model_;
  std::optional<HumanoidLayout> humanoid_;
  X3dAnimationWriter animations_;
  pugi::xml_document document_;
  pugi::xml_node scene_, humanoidElement_;
  std::vector<pugi::xml_node> elements_;  ///< For each node.
  std::map<std::uint32_t, pugi::xml_node> segments_, materialElements_, geometryElements_;
  std::map<pugi::xml_node, std::vector<pugi::xml_node>> sharedElements_;  ///< The USEs of each.
  std::vector<JointBinding> bindings_;
  std::map<std::pair<std::uint32_t, std::array<double, 12>>, std::size_t> bindingIndices_;
  std::set<std::uint32_t> boundJoints_;
};

}  // namespace

std::string writeModelAsX3d(const Model& model) { return X3dModelWriter(model).write(); }

}  // namespace orrery::bake
