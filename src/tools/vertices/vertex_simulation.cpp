#include <fmt/format.h>

#include <algorithm>

#include "base/strings.hpp"
#include "geometry/vertex_evaluator.hpp"
#include "orrery/vertices.hpp"

namespace orrery {

VertexSimulation::VertexSimulation(Scene scene, Options options)
    : evaluator_(std::make_unique<VertexEvaluator>(std::move(scene), std::move(options),
                                                   MeshSelection::all)) {}
VertexSimulation::VertexSimulation(VertexSimulation&&) noexcept = default;
VertexSimulation& VertexSimulation::operator=(VertexSimulation&&) noexcept = default;
VertexSimulation::~VertexSimulation() = default;

const Scene& VertexSimulation::getScene() const { return evaluator_->getSimulation().scene(); }
const Options& VertexSimulation::getOptions() const {
  return evaluator_->getSimulation().options();
}
std::size_t VertexSimulation::getMeshCount() const { return evaluator_->getMeshes().size(); }

const std::string& VertexSimulation::getMeshLabel(std::size_t meshIndex) const {
  if (meshIndex < getMeshCount()) return evaluator_->getMeshes()[meshIndex].label;
  throw Error("unknown-name", fmt::format("the mesh index {} is not below the mesh count {}",
                                          meshIndex, getMeshCount()));
}

std::size_t VertexSimulation::getMeshIndex(std::string_view label) const {
  const std::vector<DeformableMesh>& meshes = evaluator_->getMeshes();
  const auto found = std::ranges::find(meshes, label, &DeformableMesh::label);
  if (found != meshes.end()) return static_cast<std::size_t>(found - meshes.begin());
  NearestName nearest(label);
  for (const DeformableMesh& mesh : meshes) nearest.consider(mesh.label);
  throw Error("unknown-name", fmt::format("no selected mesh has the label '{}'", label), {},
              nearest.formatHelp());
}

Timeline VertexSimulation::makeTimeline(const Frames& frames) const {
  return evaluator_->getSimulation().timeline(frames);
}

void VertexSimulation::run(const Timeline& timeline,
                           const std::function<void(const VertexBlock&)>& consume) {
  evaluator_->run(timeline, consume);
}

std::vector<glm::dvec3> VertexSimulation::computeVertices(std::string_view label, double time) {
  const std::size_t meshIndex = getMeshIndex(label);
  const Moment moment = getOptions().fps.at(time);
  return {std::from_range, evaluator_->evaluate({&moment, 1}).getVertices(0, meshIndex)};
}

}  // namespace orrery
