// Builds a Model: lists the properties that can change, animates them, and assembles the nodes.
#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <glm/gtc/quaternion.hpp>
#include <limits>
#include <utility>

#include "geometry/scene_field_source.hpp"
#include "runtime/plan/drivers.hpp"
#include "runtime/simulation/internal_access.hpp"
#include "scene/unnamed.hpp"
#include "tools/bake/colour_encoding.hpp"
#include "tools/bake/metadata.hpp"
#include "tools/bake/model_animator.hpp"
#include "tools/bake/morph_fitting.hpp"
#include "tools/bake/omissions.hpp"
#include "tools/bake/pose_survey.hpp"
#include "tools/export/render_scene.hpp"
#include "tools/export/sampling.hpp"

namespace orrery::bake {
namespace {

/// Initial values, which it caches, except for the fields that `setValues` replaces.
class OverlayFieldSource final : public FieldSource {
 public:
  explicit OverlayFieldSource(const SceneGraph& graph) : graph_(&graph) {}

  void setValues(std::span<const FieldRef> fields, std::span<const Value> values) {
    for (std::size_t i = 0; i < fields.size(); ++i) values_[fields[i]] = values[i];
  }
  Value getValue(FieldRef fieldRef) override {
    const auto [entry, isNew] = values_.try_emplace(fieldRef);
    if (isNew) entry->second = graph_->parseInitialValue(fieldRef);
    return entry->second;
  }
  /// Building the layout has reported the same errors.
  void report(NodeId /*node*/, Diagnostic /*diagnostic*/) override {}

 private:
  const SceneGraph* graph_;
  std::map<FieldRef, Value> values_;
};

ModelProperty makeVectorProperty(const glm::dvec3& v) { return {{v.x, v.y, v.z}}; }

class ModelBuilder {
 public:
  ModelBuilder(const Scene& scene, const Options& options, ModelFormat format, double tolerance,
               Notes& notes)
      : graph_(getGraph(scene)),
        options_(options),
        playback_(scene, options),
        dependencies_(graph_, resolveEventTargets(graph_, options.events)),
        format_(format),
        tolerance_(tolerance),
        notes_(notes),
        rows_(graph_.rows.size()),
        usages_(graph_.rows.size()) {}

  Model build(const Frames& frames) && {
    const bool isGltf = graph_.documents[0]->encoding == Encoding::gltf;
    keepsAnimations_ = isGltf && options_.events.empty() && frames.start == 0 &&
                       frames.at.empty() && !frames.count && !frames.duration;
    const std::vector<Pose> firstPoses = sampleFirstPoses(frames);
    buildLayout();
    reportTransformedSkins(firstPoses);
    for (RowId row = 0; row < rows_.size(); ++row) addPoseTarget(row, toMatrix(firstPoses[row]));
    for (RowId row = 0; row < rows_.size(); ++row)
      addVisibilityTarget(layout_.rowVisibilities[row], rows_[row].visibility);
    for (std::size_t i = 0; i < model_.materials.size(); ++i) {
      addMaterialTarget(i);
      addTextureTransformTarget(i);
    }
    for (std::size_t i = 0; i < groups_.size(); ++i) {
      addVisibilityTarget(layout_.groups[i].visibility, groups_[i].visibility);
      addMorphTarget(i);
    }
    simulateRequestedRun(frames);
    reportOmittedNodes(dependencies_, targets_, notes_);
    std::map<std::string, AnimationExtras> extras;
    if (isGltf) extras = inspectGltfAsset(*graph_.documents[0], notes_);

    ModelAnimator animator(dependencies_, playback_, targets_, usages_, format_, tolerance_);
    model_.animations = keepsAnimations_
                            ? animator.animateGltfAnimations(extras)
                            : animator.animateRunAndClips(begin_, end_, naturalDuration_, notes_);
    model_.tolerance = tolerance_ + graph_.documents[0]->statedTolerance;
    model_.frameRate = animator.hasScriptedChannels()
                           ? reportFrameSampling(options_.fps, notes_)
                           : graph_.documents[0]->findStatedNumber(frameRateMetadataName);
    model_.epoch =
        std::max(playback_.epoch, graph_.documents[0]->findStatedNumber(epochMetadataName));
    for (ModelMaterial& material : model_.materials) {
      decodeColours(format_, material.baseColour);
      decodeColours(format_, material.emissiveColour);
    }
    assembleNodes();
    if (format_ == ModelFormat::x3d) reportSharedSkinPoints(model_, notes_);
    if (layout_.omittedShapeCount != 0) {
      notes_.add("not-exported", fmt::format("shapes that are always hidden, and the further "
                                             "levels of an LOD, are omitted ({} in all)",
                                             layout_.omittedShapeCount));
    }
    return std::move(model_);
  }

 private:
  struct RowProperties {
    ModelProperty translation, rotation, scale, scaleOrientation, visibility;
    std::optional<double> fieldOfView;
    std::uint32_t node = invalidIndex;
  };

  struct GroupProperties {
    ModelProperty visibility, morph;
    std::optional<MorphEncoding> morphEncoding;
    double morphTolerance = HUGE_VAL;
  };

  using FieldConverter = std::function<void(std::span<const Value>, std::span<double>)>;

  /// Sets `begin_`, and returns the local poses at that time.
  std::vector<Pose> sampleFirstPoses(const Frames& frames) {
    Simulation simulation = playback_.simulate(playback_.listAllRows());
    begin_ = buildExportTimeline(simulation, frames)[0].time;
    return samplePoses(simulation, {&begin_, 1});
  }

  /// Finds the time range, which also depends on the fields, and reports the warnings of a run.
  void simulateRequestedRun(const Frames& frames) {
    Simulation simulation =
        playback_.simulate(playback_.listAllRows(), listTargetFields(targets_), &options_);
    const Timeline timeline =
        buildExportTimeline(simulation, keepsAnimations_ ? Frames{.count = 1} : frames);
    end_ = timeline[timeline.size() - 1].time;
    naturalDuration_ = simulation.naturalDuration();
    simulation.run(buildSurveyTimeline(simulation, begin_, end_, targets_.size()),
                   [](const Block&) {});
  }

  void buildLayout() {
    SceneFieldSource initialFields(graph_, options_);
    std::optional<AppearanceFieldSource> firstFrameFields;
    if (!keepsAnimations_)
      firstFrameFields.emplace(playback_.scene, copyOptionsUntil(options_, begin_), notes_)
          .seek(begin_);
    FieldSource& restFields =
        firstFrameFields ? static_cast<FieldSource&>(*firstFrameFields) : initialFields;
    layout_ = buildModelLayout(dependencies_, restFields, initialFields, model_, notes_);
    initialFields.reportErrors(options_);
    groups_.resize(layout_.groups.size());
    for (const ShapeGroup& group : layout_.groups) {
      if (!group.deformation) continue;
      if (group.row != invalidRow) usages_[group.row].movesVertices = true;
      for (const RowId joint : group.deformation->jointRows) usages_[joint].movesVertices = true;
    }
    for (RowId row = 0; row < rows_.size(); ++row) {
      const NodeReader node(graph_, graph_.rows[row].node, restFields);
      if (node.getType().name == "Viewpoint")
        rows_[row].fieldOfView = node.get("fieldOfView").number();
    }
  }

  /// X3D applies the Transforms between a humanoid and its skin after skinning, and glTF does not.
  void reportTransformedSkins(std::span<const Pose> firstPoses) const {
    for (const ShapeGroup& group : layout_.groups) {
      if (!group.deformation || group.deformation->skinSpace == invalidRow) continue;
      RowId row = group.row;
      for (; row != invalidRow && row != group.deformation->skinSpace;
           row = graph_.rows[row].parent) {
        if (toMatrix(firstPoses[row]) != glm::dmat4(1) ||
            dependencies_.receivesEvents(graph_.rows[row].node))
          break;
      }
      if (row == group.deformation->skinSpace) continue;
      notes_.add({Severity::warning, "not-exported",
                  graph_.getLocation(group.deformation->shape.node),
                  "this skin follows only its joints in the result, and not the Transforms that "
                  "contain it"});
    }
  }

  void addPoseTarget(RowId row, glm::dmat4 restPose) {
    const NodeId node = graph_.rows[row].node;
    PoseEncoding encoding;
    if (graph_.getType(node).role == Role::transform) {
      const auto readField = [&](std::string_view name) {
        return graph_.parseInitialValue({node, graph_.getType(node).find(name)});
      };
      // Starting from the author's fields keeps the signs of a negative scale.
      encoding.initialFactors = {readField("rotation").rotation(), readField("scale").vec3()};
      // A rotation about a center would otherwise need many keys for the translation.
      if (dependencies_.receivesEvents(node) || !dependencies_.getModifiers(node).empty()) {
        encoding.pivot = usages_[row].pivot = readField("center").vec3();
      }
      if (keepsAnimations_) {
        restPose = glm::scale(glm::translate(glm::dmat4(1), readField("translation").vec3()) *
                                  glm::mat4_cast(encoding.initialFactors.outer),
                              encoding.initialFactors.scale);
      }
    }
    std::vector<double> values(encoding.getWidth());
    encoding.encode(restPose, {}, values);
    const auto isTooLarge = [](double number) {
      return std::abs(number) > std::numeric_limits<float>::max();
    };
    if (std::ranges::any_of(values, isTooLarge)) {
      throw Error(
          "limit",
          fmt::format("the pose of '{}' is too large for single precision", graph_.getLabel(row)),
          playback_.scene.location(row));
    }
    const std::span<const double> rest = values;
    encoding.initialFactors = {loadQuaternion(rest.subspan(3)), loadVector(rest.subspan(7)),
                               loadQuaternion(rest.subspan(10))};
    RowProperties& properties = rows_[row];
    addTarget({[this, row, encoding](std::span<const ErrorBudget> budgets) {
                 return makePoseRequest(graph_, row, {}, encoding, budgets[row]);
               },
               {&properties.translation, &properties.rotation, &properties.scale,
                &properties.scaleOrientation},
               row},
              values, {3, 4, 3, 4});
  }

  void addTarget(AnimationTarget target, std::span<const double> restValues,
                 const std::vector<std::size_t>& widths) {
    for (std::size_t i = 0; i < widths.size(); restValues = restValues.subspan(widths[i++])) {
      target.properties[i]->value.assign_range(restValues.first(widths[i]));
    }
    if (target.row != invalidRow || !target.fields.empty()) targets_.push_back(std::move(target));
  }

  /// `getTolerance` gives the error bound of every property in a run.
  void addFieldTarget(const std::vector<FieldRef>& fields, std::vector<ModelProperty*> properties,
                      const std::vector<std::size_t>& widths, const FieldConverter& convert,
                      const std::function<double(std::span<const ErrorBudget>)>& getTolerance) {
    std::vector<Value> initialValues;
    initialValues.reserve(fields.size());
    for (const FieldRef field : fields) initialValues.push_back(graph_.parseInitialValue(field));
    std::vector<double> restValues(std::ranges::fold_left(widths, std::size_t{0}, std::plus()));
    convert(initialValues, restValues);
    const auto makeRequest = [=](std::span<const ErrorBudget> budgets) {
      TrackRequest request{.node = fields[0].node, .fields = fields};
      for (const std::size_t width : widths) {
        request.formats.push_back(
            {width, false, {.minimum = getTolerance(budgets), .precision = 6e-8}});
      }
      request.convert = [convert, count = fields.size()](const TrackSample& sample,
                                                         std::span<double> result) {
        convert({&sample.getField(0), count}, result);
      };
      return request;
    };
    addTarget({makeRequest, std::move(properties), invalidRow, fields}, restValues, widths);
  }

  void addVisibilityTarget(const VisibilityCondition& condition, ModelProperty& property) {
    if (condition.isAlwaysMet()) return;
    std::vector<FieldRef> fields;
    fields.reserve(condition.requiredValues.size());
    for (const auto& [field, value] : condition.requiredValues) fields.push_back(field);
    const auto convert = [&condition](std::span<const Value> values, std::span<double> result) {
      const auto isRequired = [](const Value& value, const auto& required) {
        return value.integer() == required.second;
      };
      result[0] =
          !condition.isNeverMet && std::ranges::equal(values, condition.requiredValues, isRequired)
              ? 1
              : 0;
    };
    addFieldTarget(fields, {&property}, {1}, convert, [](auto) { return 0.1; });
    if (!fields.empty()) targets_.back().isDiscrete = true;
    property.isDriven = !condition.isNeverMet;
  }

  void addMaterialTarget(std::size_t index) {
    const MaterialSource& source = layout_.materialSources[index];
    const auto fields = std::make_shared<OverlayFieldSource>(graph_);
    const auto convert = [this, &source, fields](std::span<const Value> values,
                                                 std::span<double> result) {
      fields->setValues(source.drivenFields, values);
      std::ranges::copy(source.computeColours(readMaterial({graph_, source.shape, *fields})),
                        result.begin());
      encodeColour(format_, result);
      encodeColour(format_, result.subspan(4));
    };
    // Converting from linear light to sRGB magnifies an error by up to 12.92.
    const double tolerance = tolerance_ / (format_ == ModelFormat::gltf ? 16 : 4);
    ModelMaterial& material = model_.materials[index];
    addFieldTarget(source.drivenFields, {&material.baseColour, &material.emissiveColour}, {4, 3},
                   convert, [tolerance](auto) { return tolerance; });
  }

  void addTextureTransformTarget(std::size_t index) {
    const NodeId node = layout_.materialSources[index].textureTransform;
    std::optional<ModelTextureTransform>& transform = model_.materials[index].textureTransform;
    if (!transform) return;
    for (std::size_t i = 0; i < textureTransformFields.size(); ++i) {
      const FieldRef field{node, graph_.getType(node).find(textureTransformFields.at(i))};
      const auto copyValue = [](std::span<const Value> values, std::span<double> result) {
        std::ranges::copy(values[0].numbers(), result.begin());
      };
      addFieldTarget({field}, {&transform->properties.at(i)}, {graph_.getField(field).type.width()},
                     copyValue, [this](auto) { return tolerance_ / 2; });
    }
  }

  void addMorphTarget(std::size_t index) {
    const ShapeGroup& group = layout_.groups[index];
    if (!group.deformation || (group.deformation->morphTargets.empty() && group.basePoints.empty()))
      return;
    GroupProperties& properties = groups_[index];
    const MorphEncoding& encoding = properties.morphEncoding.emplace(graph_, group, model_);
    properties.morphTolerance = vertexErrorFraction * tolerance_;
    const auto getTolerance = [this, &group, &properties](std::span<const ErrorBudget> budgets) {
      const double scale =
          group.row == invalidRow ? 1 : std::max(1.0, budgets[group.row].worldScale);
      return properties.morphTolerance =
                 std::min(properties.morphTolerance, vertexErrorFraction * tolerance_ / scale);
    };
    addFieldTarget(
        encoding.getDrivenFields(), {&properties.morph}, {encoding.getWidth()},
        [&encoding](auto values, auto result) { encoding.encode(values, result); }, getTolerance);
  }

  std::uint32_t addNode(std::uint32_t parent, std::string name) {
    model_.nodes.push_back({std::move(name), parent});
    return static_cast<std::uint32_t>(model_.nodes.size() - 1);
  }

  /// The node with the row's label has the row's world pose. glTF has neither shear nor a center of
  /// rotation, so each of those needs one more node above it.
  void addRowNodes(RowId row) {
    RowProperties& properties = rows_[row];
    const std::string label = graph_.getLabel(row);
    const RowId parent = graph_.rows[row].parent;
    std::uint32_t index = addNode(parent == invalidRow ? invalidIndex : rows_[parent].node, label);
    const auto addInnerNode = [&](std::string_view role) -> ModelNode& {
      model_.nodes[index].name = fmt::format("{}_{}_{}", auxiliaryPrefix, role, label);
      return model_.nodes[index = addNode(index, label)];
    };
    model_.nodes[index].translation = std::move(properties.translation);
    model_.nodes[index].rotation = std::move(properties.rotation);
    model_.nodes[index].scale = std::move(properties.scale);
    ModelProperty& axes = properties.scaleOrientation;
    if (!axes.channels.empty() || std::abs(axes.value[3]) != 1 ||
        loadVector(axes.value) != glm::dvec3(0)) {
      axes.value[3] = -axes.value[3];  // The inverse rotation.
      for (auto& [animation, keys] : axes.channels) {
        for (std::size_t i = 3; i < keys.values.size(); i += 4) keys.values[i] = -keys.values[i];
      }
      addInnerNode("shear").rotation = std::move(axes);
    }
    if (usages_[row].pivot != glm::dvec3(0))
      addInnerNode("pivot").translation = makeVectorProperty(-usages_[row].pivot);
    model_.nodes[index].visibility = std::move(properties.visibility);
    model_.nodes[index].fieldOfView = properties.fieldOfView;
    properties.node = index;
  }

  void assembleNodes() {
    for (RowId row = 0; row < rows_.size(); ++row) addRowNodes(row);
    const auto isNeverVisible = [](const ModelProperty& visibility) {
      return !visibility.value.empty() && visibility.value[0] == 0 && visibility.channels.empty();
    };
    std::vector<bool> isHidden;
    isHidden.reserve(model_.nodes.size());
    for (const ModelNode& node : model_.nodes) {
      isHidden.push_back(isNeverVisible(node.visibility) ||
                         (node.parent != invalidIndex && isHidden[node.parent]));
    }
    for (std::size_t i = 0; i < groups_.size(); ++i) {
      const ShapeGroup& group = layout_.groups[i];
      GroupProperties& properties = groups_[i];
      std::uint32_t index = group.row == invalidRow ? invalidIndex : rows_[group.row].node;
      const bool isNeverShown =
          isNeverVisible(properties.visibility) || (index != invalidIndex && isHidden[index]);
      // A node has one mesh, one skin and one visibility.
      if (index == invalidIndex || !group.visibility.isAlwaysMet() ||
          !model_.nodes[index].primitives.empty()) {
        index = addNode(index, fmt::format("{}_mesh_{}", auxiliaryPrefix, i + 1));
        model_.nodes[index].visibility = std::move(properties.visibility);
      }
      ModelNode& node = model_.nodes[index];
      node.primitives = group.primitives;
      node.isNeverShown = isNeverShown && !group.deformation;
      if (!group.deformation) continue;
      for (const RowId joint : group.deformation->jointRows)
        node.joints.push_back(rows_[joint].node);
      if (!properties.morphEncoding) continue;
      properties.morphEncoding->decode(properties.morph, model_, properties.morphTolerance / 2);
      node.morphWeights = std::move(properties.morph);
      for (const MorphTarget& target : group.deformation->morphTargets)
        node.morphTargetNames.push_back(target.name);
    }
    // A key records that events drive the field, which `diff` tells apart from a constant.
    for (ModelNode& node : model_.nodes) {
      if (!isNeverVisible(node.visibility) || !node.visibility.isDriven ||
          model_.animations.empty())
        continue;
      node.visibility.channels.push_back(
          {0, {{.width = 1}, {model_.animations[0].origin}, node.visibility.value}});
    }
  }

  const SceneGraph& graph_;
  const Options& options_;
  Playback playback_;
  DependencyGraph dependencies_;
  ModelFormat format_;
  double tolerance_;
  Notes& notes_;
  bool keepsAnimations_ = false;  ///< Each glTF animation is converted by itself.
  double begin_ = 0, end_ = 0, naturalDuration_ = 0;

  Model model_;
  ModelLayout layout_;
  std::vector<RowProperties> rows_;
  std::vector<GroupProperties> groups_;
  std::vector<RowUsage> usages_;
  std::vector<AnimationTarget> targets_;
};

}  // namespace

Model buildModel(const Scene& scene, const Options& options, const Frames& frames,
                 ModelFormat format, double tolerance, Notes& notes) {
  return ModelBuilder(scene, options, format, tolerance, notes).build(frames);
}

}  // namespace orrery::bake
