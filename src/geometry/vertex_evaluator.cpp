#include "geometry/vertex_evaluator.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <map>

#include "base/large_memory.hpp"
#include "base/thread_pool.hpp"
#include "geometry/deformation.hpp"
#include "geometry/scene_field_source.hpp"
#include "geometry/skinning.hpp"
#include "math/affine.hpp"
#include "runtime/events/sorted_vector.hpp"
#include "runtime/simulation/internal_access.hpp"
#include "runtime/simulation/simulation_request.hpp"

namespace orrery {
namespace {

/// Of all selected meshes at one moment; 1.2 GB.
constexpr std::size_t maxVertexCount = 50'000'000;
/// A block exceeds this number of vertices, 256 MiB, only if a single moment does.
constexpr std::size_t maxVerticesPerBlock = (std::size_t{256} << 20U) / sizeof(glm::dvec3);
/// Small meshes get more moments a block, up to this number of vertices.
constexpr std::size_t preferredVerticesPerBlock = 1 << 17;
/// Skinning this number of vertices costs as much as one unit of ThreadPool work.
constexpr std::size_t verticesPerWorkUnit = 64;

struct MeshRequest {
  std::vector<DeformableMesh> meshes;
  /// Driven fields that the descriptions in `meshes` assume to be constant, or use as inputs.
  std::vector<FieldRef> drivenFields{};
};

/// For each row, whether it is at or below one that `options.nodes` selects.
std::vector<bool> selectSubtrees(const Scene& scene, const Options& options) {
  const SceneGraph& graph = getGraph(scene);
  std::vector<bool> isSelected(graph.rows.size());
  for (const RowId row : selectRows(graph, options)) isSelected[row] = true;
  for (RowId row = 0; row < graph.rows.size(); ++row) {
    const RowId parent = graph.rows[row].parent;
    if (parent != invalidRow && isSelected[parent]) isSelected[row] = true;
  }
  return isSelected;
}

MeshRequest readMeshes(const Scene& scene, const Options& options, MeshSelection selection,
                       const std::function<bool(const DeformableMesh&)>& filter) {
  std::function<bool(RowId)> includesRow;
  if (!options.nodes.empty()) {
    includesRow = [isSelected = selectSubtrees(scene, options)](RowId row) {
      return row != invalidRow && isSelected[row];
    };
  }
  SceneFieldSource fields(getGraph(scene), options);
  std::vector<DeformableMesh> meshes = findMeshes(getGraph(scene), fields, selection, includesRow);
  fields.reportErrors(options);
  std::vector<FieldRef> drivenFields = fields.listDrivenFields();
  if (!filter) return {std::move(meshes), std::move(drivenFields)};

  std::vector<RowId> rows;
  std::vector<FieldRef> inputFields;
  for (const DeformableMesh& mesh : meshes) appendDependencies(mesh, rows, inputFields);
  std::ranges::sort(inputFields);
  std::erase_if(drivenFields,
                [&](FieldRef field) { return std::ranges::binary_search(inputFields, field); });
  std::erase_if(meshes, std::not_fn(filter));
  return {std::move(meshes), std::move(drivenFields)};
}

}  // namespace

class VertexEvaluator::Impl {
 public:
  Impl(Scene scene, Options options, MeshRequest request)
      : graph(getGraph(scene)),
        meshes(std::move(request.meshes)),
        space_(options.space.empty() || options.space == "world" ? invalidRow
                                                                 : graph.resolveRow(options.space)),
        selection_(makeSelection(request.drivenFields)),
        simulation(makeSimulation(std::move(scene), std::move(options))),
        threadPool_(simulation.options().threads),
        instructionSet_(parseInstructionSet(simulation.options().tuning.instructionSet)),
        columnsByRow_(graph.rows.size()) {
    std::uint32_t column = 0;
    for (const std::size_t row : simulation.rows()) columnsByRow_[row] = column++;
    const auto isInWorldSpace = [](const DeformableMesh& mesh) {
      return mesh.shape.space == invalidRow || std::ranges::contains(mesh.jointRows, invalidRow);
    };
    if (space_ != invalidRow && std::ranges::any_of(meshes, isInWorldSpace)) {
      Options quietOptions = simulation.options();
      quietOptions.space.clear();
      quietOptions.onWarning = {};
      quietOptions.onPrint = {};
      spaceSimulation_.emplace(InternalAccess::makeSimulation(
          simulation.scene(), std::move(quietOptions), {.rows = {space_}}));
    }
    std::size_t vertexCount = 0;
    for (const DeformableMesh& mesh : meshes) {
      checkVertexCount(vertexCount += mesh.getVertexCount(), mesh);
    }
    const std::size_t size = std::max<std::size_t>(vertexCount + meshes.size(), 1);
    const std::size_t groupCount =
        std::clamp<std::size_t>(preferredVerticesPerBlock / size / skinningGroupSize, 1, 32);
    const bool hasDrivenPoints = std::ranges::any_of(meshes, &DeformableMesh::hasDrivenPoints);
    momentsPerBlock = std::clamp<std::size_t>(
        maxVerticesPerBlock / size, 1, (hasDrivenPoints ? 1 : groupCount) * skinningGroupSize);
    if (const std::size_t chosen = simulation.options().tuning.framesPerBlock; chosen != 0) {
      momentsPerBlock = chosen;
    }
  }

  /// Returns the vertices of each mesh, moment after moment.
  std::span<const std::span<const glm::dvec3>> evaluate(std::span<const Moment> moments) {
    if (moments.empty()) return {};
    const Block& block = simulation.pose(moments);
    if (spaceSimulation_) spaceBlock_ = &spaceSimulation_->pose(moments);
    checkConstantFields(block);
    const DeformationInputs inputs{
        [&](std::size_t moment, RowId row) { return getPose(block, moment, row); },
        [&](std::size_t moment, FieldRef field) { return getField(block, moment, field); },
        instructionSet_};
    allocateOutputs(inputs, moments);

    // Each thread takes a contiguous range of the concatenated vertices, at all moments.
    const std::size_t vertexCount = meshOffsets_.back();
    const std::size_t work = vertexCount * moments.size() / verticesPerWorkUnit;
    const std::size_t taskCount = threadPool_.getThreadCount(work);
    threadPool_.forEach(taskCount, 0, [&](std::size_t task) {
      deformRange(inputs, moments, vertexCount * task / taskCount,
                  vertexCount * (task + 1) / taskCount);
    });
    return vertexSpans_;
  }

  const SceneGraph& graph;
  std::vector<DeformableMesh> meshes;

 private:
  RowId space_;
  /// Driven fields whose changes cannot be followed, and their initial values.
  std::map<FieldRef, Value> constantFields_;
  Selection selection_;
  /// Gives the world pose of `space_`, for meshes that are not below a row.
  std::optional<Simulation> spaceSimulation_;
  const Block* spaceBlock_ = nullptr;

 public:
  Simulation simulation;
  std::size_t momentsPerBlock = 1;

 private:
  Selection makeSelection(std::span<const FieldRef> drivenFields) {
    Selection selection;
    std::vector<FieldRef>& fields = selection.fields;
    for (const DeformableMesh& mesh : meshes) appendDependencies(mesh, selection.rows, fields);
    if (space_ != invalidRow) selection.rows.push_back(space_);
    std::ranges::sort(fields);
    for (const FieldRef field : drivenFields) {
      if (std::ranges::binary_search(fields, field)) continue;
      constantFields_.emplace(field, graph.parseInitialValue(field));
    }
    fields.append_range(drivenFields);
    sortAndRemoveDuplicates(fields);
    return selection;
  }

  [[nodiscard]] Simulation makeSimulation(Scene scene, Options options) const {
    if (options.local) throw Error("bad-option", "vertices cannot be given in local coordinates");
    return InternalAccess::makeSimulation(std::move(scene), std::move(options), selection_);
  }

  void checkVertexCount(std::size_t vertexCount, const DeformableMesh& mesh) const {
    if (vertexCount <= maxVertexCount) return;
    throw Error("limit",
                fmt::format("with the mesh '{}', the selection has over {} vertices", mesh.label,
                            maxVertexCount),
                graph.getLocation(mesh.shape.node), "--nodes selects fewer meshes");
  }

  [[nodiscard]] const Value& getField(const Block& block, std::size_t moment,
                                      FieldRef field) const {
    const std::vector<FieldRef>& fields = selection_.fields;
    return block.getField(moment, std::ranges::lower_bound(fields, field) - fields.begin());
  }

  [[nodiscard]] glm::dmat4 getPose(const Block& block, std::size_t moment, RowId row) const {
    if (row == space_) return glm::dmat4(1);
    if (row != invalidRow) return block.worldFromLocal(moment, columnsByRow_[row]);
    const auto relative =
        computeRelativePose(spaceBlock_->worldFromLocal(moment, 0), glm::dmat4(1));
    if (relative) return *relative;
    throw Error("singular-space",
                fmt::format("the space of '{}' is singular at t = {} s", graph.getLabel(space_),
                            block.moments[moment].time),
                graph.getLocation(graph.rows[space_].node), "a scale on it or above it is 0");
  }

  /// Reports each of `constantFields_` that has changed, once.
  void checkConstantFields(const Block& block) {
    std::vector<Diagnostic> errors;
    std::erase_if(constantFields_, [&](const auto& entry) {
      const auto& [field, initialValue] = entry;
      for (std::size_t moment = 0; moment < block.moments.size(); ++moment) {
        if (getField(block, moment, field) == initialValue) continue;
        errors.push_back(
            {Severity::error, "unsupported", graph.getLocation(field),
             fmt::format("{} of {} has changed at t = {} s; vertices follow only events to poses, "
                         "points and morph weights",
                         graph.getField(field).name, graph.describeNode(field.node),
                         block.moments[moment].time),
             "--keep-going uses the initial value"});
        return simulation.options().keepGoing;
      }
      return false;
    });
    throwOrWarn(std::move(errors), simulation.options());
  }

  void checkDrivenPointCount(const DeformableMesh& mesh, const Value& points,
                             std::size_t vertexCount, Moment moment) {
    if (points.numbers().size() / 3 == vertexCount || resizedFields_.contains(mesh.pointField)) {
      return;
    }
    throwOrWarn(
        {{Severity::error, "vertex-count", graph.getLocation(mesh.pointField),
          fmt::format("{} has {} points at t = {} s, but its skin or displacers refer to {}",
                      graph.describeNode(mesh.pointField.node), points.numbers().size() / 3,
                      moment.time, vertexCount),
          "--keep-going uses the initial points"}},
        simulation.options());
    resizedFields_.insert(mesh.pointField);
  }

  void allocateOutputs(const DeformationInputs& inputs, std::span<const Moment> moments) {
    std::vector<std::size_t> counts;  // Mesh after mesh.
    std::size_t totalCount = 0;
    meshOffsets_.assign(1, 0);
    for (const DeformableMesh& mesh : meshes) {
      std::size_t maxCount = 0;
      for (std::size_t moment = 0; moment < moments.size(); ++moment) {
        const std::size_t count = getVertexCount(mesh, inputs, moment);
        if (mesh.hasDrivenPoints()) {
          checkDrivenPointCount(mesh, inputs.getField(moment, mesh.pointField), count,
                                moments[moment]);
        }
        counts.push_back(count);
        totalCount += count;
        maxCount = std::max(maxCount, count);
      }
      meshOffsets_.push_back(meshOffsets_.back() + maxCount);
      checkVertexCount(meshOffsets_.back(), mesh);
    }
    if (vertices_.size() < totalCount) vertices_.resize(totalCount);
    outputs_.resize(counts.size());
    vertexSpans_.clear();
    glm::dvec3* next = vertices_.data();
    for (std::size_t moment = 0; moment < moments.size(); ++moment) {
      for (std::size_t index = moment; index < counts.size(); index += moments.size()) {
        outputs_[index] = next;
        vertexSpans_.emplace_back(next, counts[index]);
        next += counts[index];
      }
    }
  }

  void deformRange(const DeformationInputs& inputs, std::span<const Moment> moments,
                   std::size_t first, std::size_t end) const {
    auto index = static_cast<std::size_t>(std::ranges::upper_bound(meshOffsets_, first) -
                                          meshOffsets_.begin() - 1);
    for (; index < meshes.size() && meshOffsets_[index] < end; ++index) {
      const std::size_t offset = meshOffsets_[index];
      const auto outputs = std::span(outputs_).subspan(index * moments.size(), moments.size());
      if (deformMesh(meshes[index], inputs, outputs, std::max(first, offset) - offset,
                     end - offset)) {
        continue;
      }
      throw Error("overflow",
                  fmt::format("a vertex of the mesh '{}' is not finite", meshes[index].label),
                  graph.getLocation(meshes[index].shape.node));
    }
  }

  ThreadPool threadPool_;
  InstructionSet instructionSet_;
  std::vector<std::uint32_t> columnsByRow_;
  std::set<FieldRef> resizedFields_;  ///< Those already reported.

  LargeVector<glm::dvec3> vertices_;
  std::vector<std::size_t> meshOffsets_;  ///< Prefix sums of the meshes' largest vertex counts.
  std::vector<glm::dvec3*> outputs_;      ///< Mesh after mesh, one for each moment.
  std::vector<std::span<const glm::dvec3>> vertexSpans_;
};

VertexEvaluator::VertexEvaluator(Scene scene, Options options, MeshSelection selection,
                                 const std::function<bool(const DeformableMesh&)>& filter) {
  MeshRequest request = readMeshes(scene, options, selection, filter);
  impl_ = std::make_unique<Impl>(std::move(scene), std::move(options), std::move(request));
}

VertexEvaluator::VertexEvaluator(Scene scene, Options options, std::vector<DeformableMesh> meshes)
    : impl_(std::make_unique<Impl>(std::move(scene), std::move(options),
                                   MeshRequest{std::move(meshes)})) {}

VertexEvaluator::VertexEvaluator(VertexEvaluator&&) noexcept = default;
VertexEvaluator& VertexEvaluator::operator=(VertexEvaluator&&) noexcept = default;
VertexEvaluator::~VertexEvaluator() = default;

const std::vector<DeformableMesh>& VertexEvaluator::getMeshes() const { return impl_->meshes; }
Simulation& VertexEvaluator::getSimulation() const { return impl_->simulation; }
std::size_t VertexEvaluator::getMomentsPerBlock() const { return impl_->momentsPerBlock; }

const VertexBlock& VertexEvaluator::evaluate(std::span<const Moment> moments) {
  block_.vertices_ = impl_->evaluate(moments);
  block_.moments_ = moments;
  block_.meshCount_ = impl_->meshes.size();
  return block_;
}

void VertexEvaluator::run(const Timeline& timeline,
                          const std::function<void(const VertexBlock&)>& consume) {
  std::vector<Moment> moments;
  for (std::size_t index = 0; index < timeline.size(); ++index) {
    moments.push_back(timeline[index]);
    if (moments.size() < getMomentsPerBlock() && index + 1 < timeline.size()) continue;
    consume(evaluate(moments));
    moments.clear();
  }
}

}  // namespace orrery
