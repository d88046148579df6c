#include "tools/view/scenario_recorder.hpp"

#include <algorithm>
#include <cmath>
#include <glm/gtc/type_ptr.hpp>
#include <limits>
#include <numeric>
#include <set>

#include "geometry/indexed_geometry.hpp"
#include "math/decomposition.hpp"
#include "math/rotation.hpp"
#include "runtime/simulation/internal_access.hpp"
#include "scene/row_position.hpp"
#include "tools/spaces/frames.hpp"

namespace orrery {
namespace {

// As `poseComponents` in viewer/recording.ts.
constexpr std::size_t rotationComponent = 12;
constexpr std::size_t maxPoseComponentCount = 22;

void appendVector(std::vector<double>& values, const glm::dvec3& vector) {
  values.insert(values.end(), {vector.x, vector.y, vector.z});
}

/// The fields other than the pose from which a row's position and rotation are computed.
std::vector<FieldRef> listDecompositionFields(const SceneLayout& layout) {
  const SceneGraph& graph = getGraph(layout.scene);
  std::vector<FieldRef> fields;
  for (const RowId row : layout.rows) {
    const NodeId node = graph.rows[row].node;
    for (const std::string_view name : {"center", "scale", "scaleOrientation"}) {
      fields.push_back({node, graph.getType(node).find(name)});
    }
  }
  return fields;
}

NodeId findMaterialNode(const NodeReader& shape) {
  const auto appearance = findChildNode(shape, "appearance");
  const auto material = appearance ? findChildNode(*appearance, "material") : std::nullopt;
  return material ? material->getNode() : invalidNode;
}

}  // namespace

ScenarioRecorder::ScenarioRecorder(const SceneLayout& layout, const Options& options, Notes& notes)
    : layout_(&layout),
      graph_(&getGraph(layout.scene)),
      simulation_(InternalAccess::makeSimulation(layout.scene, options, {.rows = layout.rows})),
      fields_(layout.scene, options, notes, listDecompositionFields(layout)) {
  for (const FieldRef field : fields_.getDrivenFields()) {
    const FieldType type = graph_->getField(field).type;
    if (type == FieldType{Element::Bool} || type == FieldType{Element::Int32}) {
      visibilityFields_.push_back(field);
    }
  }
  updateVisibility();
  addRowChannels();
  addShapeChannels();
}

std::size_t ScenarioRecorder::addChannel(std::function<std::vector<double>()> read) {
  (void)fields_.takeDrivenReads();
  const std::size_t componentCount = read().size();
  channels_.push_back({std::move(read), componentCount, !fields_.takeDrivenReads().empty()});
  return channels_.size() - 1;
}

void ScenarioRecorder::addRowChannels() {
  for (const RowId row : layout_->rows) {
    const NodeReader node(*graph_, graph_->rows[row].node, fields_);
    const std::size_t stretchAndCenter = addChannel([node] {
      const glm::dmat3 stretch = computeOwnStretch(node);
      std::vector<double> values(std::from_range, std::span(glm::value_ptr(stretch), 9));
      if (isPositionedAtCenter(node.getType())) appendVector(values, node.get("center").vec3());
      return values;
    });
    RowChannels& channels = rowChannels_.emplace_back(stretchAndCenter, std::nullopt);
    const FieldIndex field = node.getType().find("fieldOfView");
    if (field != invalidField && !node.getType().fields[field].type.multiple) {
      channels.fieldOfView =
          addChannel([node, field] { return std::vector{node.get(field).number()}; });
    }
  }
}

void ScenarioRecorder::addShapeChannels() {
  std::map<NodeId, std::size_t> materialChannels, pointChannels;
  for (const SceneLayout::Shape& shape : layout_->shapes) {
    const std::size_t visible = addChannel([this, index = shapeChannels_.size()] {
      return std::vector{(*isShapeVisible_)[index] ? 1.0 : 0.0};
    });
    channels_[visible].isDriven = !visibilityFields_.empty();

    const NodeReader node(*graph_, shape.instance.node, fields_);
    const auto [material, isNewMaterial] = materialChannels.try_emplace(findMaterialNode(node));
    if (isNewMaterial) {
      material->second = addChannel([node] {
        const auto [diffuse, emissive, opacity] = readMaterial(node);
        return std::vector{diffuse.r,  diffuse.g,  diffuse.b, emissive.r,
                           emissive.g, emissive.b, opacity};
      });
    }

    ShapeChannels& channels = shapeChannels_.emplace_back(visible, material->second);
    if (!shape.deformation) continue;
    const auto [points, isNewGeometry] = pointChannels.try_emplace(shape.deformation->geometry);
    if (isNewGeometry) points->second = addPointChannel(shape);
    channels.points = points->second;
    channels.morphWeights = addChannel([this, &targets = shape.deformation->morphTargets] {
      std::vector<double> weights;
      weights.reserve(targets.size());
      for (const MorphTarget& target : targets) {
        weights.push_back(target.weightField.node == invalidNode
                              ? target.initialWeight
                              : fields_.getValue(target.weightField).number());
      }
      return weights;
    });
  }
}

std::size_t ScenarioRecorder::addPointChannel(const SceneLayout::Shape& shape) {
  return addChannel([this, &mesh = *shape.deformation, size = 3 * shape.pointCount] {
    const Value points =
        mesh.hasDrivenPoints() ? fields_.getValue(mesh.pointField) : mesh.restPoints;
    std::vector<double> values(std::from_range, points.numbers());
    values.resize(size);
    return values;
  });
}

void ScenarioRecorder::updateVisibility() {
  std::vector<double> fieldValues;
  fieldValues.reserve(visibilityFields_.size());
  for (const FieldRef field : visibilityFields_)
    fieldValues.push_back(fields_.getValue(field).number());
  const auto [entry, isNew] = visibilityByFieldValues_.try_emplace(std::move(fieldValues));
  isShapeVisible_ = &entry->second;
  if (!isNew) return;
  // Instances of one shape in one row coincide, so the node and the row identify what is drawn.
  std::set<std::pair<NodeId, RowId>> visible;
  for (const NodeInstance& shape : findVisibleShapes(*graph_, fields_)) {
    visible.emplace(shape.node, shape.space);
  }
  for (const SceneLayout::Shape& shape : layout_->shapes) {
    entry->second.push_back(visible.contains({shape.instance.node, shape.instance.space}));
  }
}

std::size_t ScenarioRecorder::getMaxSampleSize() {
  const std::vector<bool> isMoving = findMovingColumns(simulation_, Timeline({Moment{}}));
  std::size_t size =
      maxPoseComponentCount * static_cast<std::size_t>(std::ranges::count(isMoving, true));
  for (const FieldChannel& channel : channels_)
    size += channel.isDriven ? channel.componentCount : 0;
  return size;
}

std::size_t ScenarioRecorder::record(const Timeline& timeline) {
  std::vector<FieldChannel*> drivenChannels;
  for (FieldChannel& channel : channels_) {
    channel.track = {};
    if (channel.isDriven) {
      drivenChannels.push_back(&channel);
    } else {
      channel.track.append(channel.read());
    }
  }
  for (std::size_t sample = 0; sample < timeline.size() && !drivenChannels.empty(); ++sample) {
    fields_.seek(timeline[sample].time);
    updateVisibility();
    for (FieldChannel* channel : drivenChannels) channel->track.append(channel->read());
  }

  std::vector<std::size_t> columns(layout_->rows.size());
  std::ranges::iota(columns, 0);
  poses_ = recordTracks(simulation_, timeline, columns);
  poseTracks_.clear();
  std::size_t size = 0;
  const auto countTrack = [&](const SampleTrack& track) {
    size += track.isConstant() ? 0 : track.getComponentCount();
  };
  for (const std::size_t column : columns) {
    countTrack(poseTracks_.emplace_back(buildPoseTrack(column, timeline.size())));
  }
  for (const FieldChannel* channel : drivenChannels) countTrack(channel->track);
  return size;
}

SampleTrack ScenarioRecorder::buildPoseTrack(std::size_t rowIndex, std::size_t sampleCount) const {
  constexpr double undefined = std::numeric_limits<double>::quiet_NaN();
  const SampleTrack& fieldTrack = channels_[rowChannels_[rowIndex].stretchAndCenter].track;
  const auto& [worldConversion, localConversion] = layout_->axisConversion;
  const glm::dmat3 localAxes(localConversion);
  const bool isConstant = poses_[rowIndex].size() == 1 && fieldTrack.isConstant();
  SampleTrack track;
  std::vector<double> values;
  for (std::size_t sample = 0; sample < (isConstant ? 1 : sampleCount); ++sample) {
    const std::span<const double> fieldValues = fieldTrack.getSample(sample);
    const bool hasCenter = fieldValues.size() > 9;
    const glm::dmat4 world = worldConversion * toMatrix(getPose(rowIndex, sample));
    const glm::dmat3 axes = glm::dmat3(world) * localAxes;
    const AxesDecomposition decomposition = decomposeAxes(
        axes, glm::transpose(localAxes) * glm::make_mat3(fieldValues.data()) * localAxes);

    values.clear();
    appendVector(values,
                 hasCenter ? world * glm::dvec4(glm::make_vec3(&fieldValues[9]), 1) : world[3]);
    for (int axis = 0; axis < 3; ++axis) appendVector(values, axes[axis]);
    values.append_range(decomposition.rotation.transform(toAxisAngle)
                            .value_or(std::array{undefined, undefined, undefined, undefined}));
    appendVector(values, decomposition.scale);
    if (hasCenter) appendVector(values, world[3]);
    track.append(values);
  }
  return track;
}

glm::dvec3 ScenarioRecorder::getPosition(std::size_t rowIndex, std::size_t sample) const {
  return glm::make_vec3(poseTracks_[rowIndex].getSample(sample).data());
}

std::optional<glm::dquat> ScenarioRecorder::findRotation(std::size_t rowIndex,
                                                         std::size_t sample) const {
  const auto axisAngle = poseTracks_[rowIndex].getSample(sample).subspan<rotationComponent, 4>();
  if (std::isnan(axisAngle[0])) return std::nullopt;
  return toQuaternion(axisAngle);
}

nlohmann::json ScenarioRecorder::serialize(ArrayPool& pool) const {
  using nlohmann::json;
  std::map<std::size_t, std::size_t> arrayIds;
  const auto addTrack = [&](std::size_t channel) {
    const auto [entry, isNew] = arrayIds.try_emplace(channel);
    if (isNew) {
      const std::vector<double> values = channels_[channel].track.transposeSamples();
      entry->second = pool.add(std::vector<float>(values.begin(), values.end()));
    }
    return entry->second;
  };
  json data = {
      {"poses", json::array()}, {"fieldsOfView", json::object()}, {"shapes", json::array()}};
  for (std::size_t row = 0; row < poseTracks_.size(); ++row) {
    data["poses"].push_back(pool.add(poseTracks_[row].transposeSamples()));
    if (const auto channel = rowChannels_[row].fieldOfView) {
      data["fieldsOfView"][std::to_string(row)] = addTrack(*channel);
    }
  }
  for (std::size_t shape = 0; shape < shapeChannels_.size(); ++shape) {
    const ShapeChannels& channels = shapeChannels_[shape];
    json tracks = {{"visible", addTrack(channels.visible)},
                   {"material", addTrack(channels.material)}};
    if (layout_->shapes[shape].deformation) {
      tracks["points"] = addTrack(channels.points);
      tracks["morphWeights"] = addTrack(channels.morphWeights);
    }
    data["shapes"].push_back(std::move(tracks));
  }
  return data;
}

}  // namespace orrery
