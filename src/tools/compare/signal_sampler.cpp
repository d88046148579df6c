#include "tools/compare/signal_sampler.hpp"

#include <algorithm>

#include "runtime/events/sorted_vector.hpp"
#include "runtime/simulation/internal_access.hpp"

namespace orrery {

SignalSampler::SignalSampler(SignalRequest playback, FrameRate rate)
    : playback_(std::move(playback)), rate_(rate) {
  SceneSide& side = *playback_.side;
  Selection selection{.events = side.getEvents()};
  std::vector<DeformableMesh> meshes;
  for (const SignalId id : playback_.signals) {
    if (side.getOutline().isPose(id)) {
      selection.rows.emplace_back(id);
      continue;
    }
    const SceneSide::Source& source = side.getSource(id);
    if (const auto* encoder = std::get_if<FieldEncoder>(&source)) {
      fields_.push_back(encoder->getField());
    } else if (const auto* group = std::get_if<SceneSide::MeshGroup>(&source)) {
      for (const auto& part : *group) {
        if (meshIndices_.emplace(part.get(), meshes.size()).second) meshes.push_back(part->mesh);
      }
    }
    for (const auto* condition = std::get_if<SceneSide::VisibilityCondition>(&source);
         condition != nullptr; condition = std::get_if<SceneSide::VisibilityCondition>(
                                   &side.getSource(condition->outer))) {
      fields_.push_back(condition->fieldRef);
    }
  }
  for (const NodeId timer : playback_.observedTimers) {
    const NodeType& type = side.getSceneGraph().getType(timer);
    const FieldIndex isActive = type.find("isActive");
    activityFields_.push_back({timer, isActive != invalidField ? isActive : type.find("enabled")});
  }
  activeSeconds_.resize(activityFields_.size());
  fields_.insert(fields_.end(), activityFields_.begin(), activityFields_.end());
  sortAndRemoveDuplicates(fields_);
  selection.fields = fields_;

  Options options = side.getOptions();
  options.fps = rate;
  options.events = playback_.input.events;
  options.play.insert(options.play.end(), playback_.input.play.begin(), playback_.input.play.end());
  if (!playback_.printsOutput) options.onPrint = {};
  simulation_.emplace(InternalAccess::makeSimulation(side.getScene(), options, selection));
  for (const RowId row : selection.rows) {
    const std::span<const std::size_t> rows = simulation_->rows();
    columns.push_back(std::ranges::lower_bound(rows, std::size_t{row}) - rows.begin());
  }
  if (meshes.empty()) return;
  options.onPrint = {};
  options.local = false;
  options.events.insert(options.events.end(), side.getEvents().begin(), side.getEvents().end());
  evaluator_.emplace(side.getScene(), std::move(options), std::move(meshes));
}

std::size_t SignalSampler::getMomentsPerBlock() const {
  return std::min(simulation_->framesPerBlock(),
                  evaluator_ ? evaluator_->getMomentsPerBlock() : SIZE_MAX);
}

void SignalSampler::sample(std::span<const Moment> moments) {
  if (playback_.mapTime) {
    mappedMoments_.clear();
    for (const Moment moment : moments) {
      mappedMoments_.push_back(rate_.at(std::max(0.0, playback_.mapTime(moment.time))));
    }
    moments = mappedMoments_;
  }
  block = simulation_->pose(moments);
  if (evaluator_) vertices_ = &evaluator_->evaluate(moments);
  updateActiveSeconds();
}

void SignalSampler::updateActiveSeconds() {
  for (std::size_t timer = 0; timer < activityFields_.size(); ++timer) {
    const auto field = std::ranges::lower_bound(fields_, activityFields_[timer]) - fields_.begin();
    double previousTime = previousTime_;
    for (std::size_t index = 0; index < block.moments.size(); ++index) {
      const double step = block.moments[index].time - previousTime;
      previousTime = block.moments[index].time;
      // Activity in the first moment must count too.
      if (block.getField(index, field).boolean()) activeSeconds_[timer] += std::max(step, 1e-9);
    }
    double& maxSeconds = playback_.side->activeSeconds[activityFields_[timer].node];
    maxSeconds = std::max(maxSeconds, activeSeconds_[timer]);
  }
  previousTime_ = block.moments.back().time;
}

const Value& SignalSampler::getValue(std::size_t index, FieldRef fieldRef) const {
  return block.getField(index, std::ranges::lower_bound(fields_, fieldRef) - fields_.begin());
}

Numbers SignalSampler::read(std::size_t index, std::size_t slot,
                            std::vector<double>& buffer) const {
  if (slot < columns.size()) return block.pose(index, columns[slot]);
  SceneSide& side = *playback_.side;
  SignalId id = playback_.signals[slot];
  if (const auto* encoder = std::get_if<FieldEncoder>(&side.getSource(id))) {
    return encoder->encode(getValue(index, encoder->getField()), buffer);
  }
  if (const auto* group = std::get_if<SceneSide::MeshGroup>(&side.getSource(id))) {
    buffer.clear();
    for (const auto& part : *group) {
      const auto points = vertices_->getVertices(index, meshIndices_.at(part.get()));
      const auto append = [&](std::size_t vertex) {
        for (int axis = 0; axis < 3; ++axis) buffer.push_back(points[vertex][axis]);
      };
      // An event can resize the `point` field.
      for (const std::uint32_t vertex : part->usedVertices) {
        if (vertex < points.size()) append(vertex);
      }
      for (std::size_t vertex = part->mesh.getVertexCount(); vertex < points.size(); ++vertex) {
        append(vertex);
      }
    }
    return buffer;
  }
  while (const auto* condition = std::get_if<SceneSide::VisibilityCondition>(&side.getSource(id))) {
    if (getValue(index, condition->fieldRef).integer() != condition->requiredValue) {
      buffer.assign(1, 0);
      return buffer;
    }
    id = condition->outer;
  }
  return side.getOutline().getSignal(id).initialValue;
}

bool SignalSampler::isConstant(std::size_t slot) const {
  return slot < columns.size() ? block.isConstant(columns[slot])
                               : playback_.side->getOutline().isConstant(playback_.signals[slot]);
}

}  // namespace orrery
