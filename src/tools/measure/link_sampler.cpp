#include "tools/measure/link_sampler.hpp"

#include <algorithm>

#include "runtime/plan/dependency_graph.hpp"
#include "runtime/simulation/internal_access.hpp"

namespace orrery {

FieldRef getCenterField(const SceneGraph& graph, RowId row) {
  const NodeId node = graph.rows[row].node;
  return {node, graph.getType(node).find("center")};
}

std::size_t LinkSampler::addLink(Link link) {
  const auto [entry, isNew] = linkIndices_.try_emplace(link, columns_.size());
  if (isNew) {
    columns_.push_back(
        {link, link.isCenter ? addField(getCenterField(getGraph(scene_), link.row)) : 0});
  }
  return entry->second;
}

std::size_t LinkSampler::addField(FieldRef fieldRef) {
  const auto index =
      static_cast<std::size_t>(std::ranges::find(fields_, fieldRef) - fields_.begin());
  if (index == fields_.size()) fields_.push_back(fieldRef);
  return index;
}

Simulation& LinkSampler::getSimulation() {
  if (simulation_) return *simulation_;
  Selection selection{.fields = fields_};
  for (const Column& column : columns_) selection.rows.push_back(column.link.row);
  options_.space.clear();
  options_.local = true;
  Simulation& simulation =
      simulation_.emplace(InternalAccess::makeSimulation(scene_, options_, selection));

  const Block& block = simulation.pose(std::array{Moment{}});
  const DependencyGraph& dependencies = InternalAccess::getDependencies(simulation);
  for (std::size_t i = 0; i < columns_.size(); ++i) {
    Column& column = columns_[i];
    if (!column.link.isCenter) {
      column.blockIndex =
          std::ranges::lower_bound(simulation.rows(), std::size_t{column.link.row}) -
          simulation.rows().begin();
    }
    column.constantPose = readPose(block, 0, column);
    if (column.link.isCenter ? dependencies.getOrigin(fields_[column.blockIndex]).exists()
                             : !block.isConstant(column.blockIndex)) {
      column.movingIndex = static_cast<std::uint32_t>(movingLinks_.size());
      movingLinks_.push_back(i);
    }
  }
  return simulation;
}

void LinkSampler::setEpoch(double epoch) {
  options_.epoch = epoch;
  simulation_.reset();
  samples_ = {};
  movingLinks_.clear();
  for (Column& column : columns_) column.movingIndex = invalidIndex;
}

std::size_t LinkSampler::getBatchSize() const {
  constexpr std::size_t maxLinkSamples = 1U << 15U;
  constexpr std::size_t maxMoments = 1024;
  return std::clamp<std::size_t>(maxLinkSamples / (columns_.size() + 1), 1, maxMoments);
}

Pose LinkSampler::readPose(const Block& block, std::size_t index, const Column& column) {
  if (!column.link.isCenter) return block.pose(index, column.blockIndex);
  const glm::dvec3 center = block.getField(index, column.blockIndex).vec3();
  return {1, 0, 0, center.x, 0, 1, 0, center.y, 0, 0, 1, center.z};
}

void LinkSampler::load(std::span<const Moment> moments) {
  Simulation& simulation = getSimulation();
  Samples loaded{{moments.begin(), moments.end()}, {}, {}};
  loaded.poses.reserve(moments.size() * movingLinks_.size());
  for (; !moments.empty(); moments = moments.subspan(1)) {
    const auto found =
        std::ranges::lower_bound(samples_.moments, moments.front().time, {}, &Moment::time);
    if (found == samples_.moments.end() || *found != moments.front()) break;
    const auto index = static_cast<std::size_t>(found - samples_.moments.begin());
    loaded.poses.append_range(
        std::span(samples_.poses).subspan(index * movingLinks_.size(), movingLinks_.size()));
    loaded.values.append_range(
        std::span(samples_.values).subspan(index * fields_.size(), fields_.size()));
  }
  while (!moments.empty()) {
    const std::size_t count = std::min(moments.size(), simulation.framesPerBlock());
    const Block& block = simulation.pose(moments.first(count));
    for (std::size_t index = 0; index < count; ++index) {
      for (const std::size_t link : movingLinks_) {
        loaded.poses.push_back(readPose(block, index, columns_[link]));
      }
      for (std::size_t i = 0; i < fields_.size(); ++i) {
        loaded.values.push_back(block.getField(index, i));
      }
    }
    moments = moments.subspan(count);
  }
  samples_ = std::move(loaded);
}

std::vector<std::size_t> LinkSampler::loadTimes(std::span<const double> times) {
  const FrameRate rate = getSimulation().options().fps;
  std::vector<std::pair<double, std::size_t>> order;
  order.reserve(times.size());
  for (const double time : times) order.emplace_back(time, order.size());
  if (!std::ranges::is_sorted(times)) std::ranges::sort(order);

  std::vector<Moment> moments;
  std::vector<std::size_t> indices(times.size());
  for (const auto& [time, index] : order) {
    const Moment moment = rate.at(time);
    if (moments.empty() || moments.back() != moment) moments.push_back(moment);
    indices[index] = moments.size() - 1;
  }
  load(moments);
  return indices;
}

}  // namespace orrery
