#include <fmt/format.h>

#include "geometry/vertex_evaluator.hpp"
#include "orrery/vertices.hpp"
#include "runtime/simulation/internal_access.hpp"
#include "tools/dump/dump_output.hpp"
#include "tools/dump/npy_writer.hpp"
#include "tools/vertices/vertex_text_writer.hpp"

namespace orrery {
namespace {

/// The array's shape is taken from the first moment, since events may set the points of a mesh.
class VertexNpyWriter {
 public:
  VertexNpyWriter(const VertexEvaluator& evaluator, const Timeline& timeline, DumpOutput& output)
      : evaluator_(evaluator), timeline_(timeline), output_(output) {}

  void write(const VertexBlock& block) {
    if (!array_) startArray([&](std::size_t mesh) { return block.getVertices(0, mesh).size(); });
    for (std::size_t moment = 0; moment < block.getMoments().size(); ++moment) {
      for (std::size_t mesh = 0; mesh < block.getMeshCount(); ++mesh) {
        const std::span<const glm::dvec3> vertices = block.getVertices(moment, mesh);
        checkVertexCount(mesh, vertices.size(), block.getMoments()[moment]);
        array_->write({reinterpret_cast<const double*>(vertices.data()), 3 * vertices.size()});
      }
    }
  }

  void finish() {
    const std::vector<DeformableMesh>& meshes = evaluator_.getMeshes();
    if (!array_) startArray([&](std::size_t mesh) { return meshes[mesh].getVertexCount(); });
    OutputFile* sidecar = output_.findSidecar();
    if (sidecar == nullptr) return;
    std::vector<std::string> labels;
    for (std::size_t mesh = 0; mesh < meshes.size(); ++mesh) {
      for (std::size_t vertex = 0; vertex < vertexCounts_[mesh]; ++vertex) {
        labels.push_back(fmt::format("{}[{}]", meshes[mesh].label, vertex));
      }
    }
    writeNpySidecar(*sidecar, evaluator_.getSimulation(), timeline_, labels, output_.getDigits());
  }

 private:
  void startArray(const std::function<std::size_t(std::size_t)>& getVertexCount) {
    std::size_t totalCount = 0;
    for (std::size_t mesh = 0; mesh < evaluator_.getMeshes().size(); ++mesh) {
      totalCount += vertexCounts_.emplace_back(getVertexCount(mesh));
    }
    array_.emplace(output_.getFile(), fmt::format("{}, {}, 3", timeline_.size(), totalCount),
                   output_.getDigits());
  }

  void checkVertexCount(std::size_t meshIndex, std::size_t vertexCount, Moment moment) const {
    if (vertexCount == vertexCounts_[meshIndex]) return;
    const DeformableMesh& mesh = evaluator_.getMeshes()[meshIndex];
    throw Error("vertex-count",
                fmt::format("the mesh '{}' changes from {} to {} vertices at t = {} s, but an npy "
                            "array has a fixed shape",
                            mesh.label, vertexCounts_[meshIndex], vertexCount, moment.time),
                getGraph(evaluator_.getSimulation().scene()).getLocation(mesh.pointField),
                "use --format csv or jsonl");
  }

  const VertexEvaluator& evaluator_;
  const Timeline& timeline_;
  DumpOutput& output_;
  std::optional<NpyWriter> array_;
  std::vector<std::size_t> vertexCounts_;
};

}  // namespace

void writeVertexDump(VertexSimulation& simulation, const Timeline& timeline,
                     const std::filesystem::path& path, const DumpOptions& options) {
  DumpOutput output(path, options, simulation.getScene());
  const auto writeBlocks = [&](auto& writer) {
    std::size_t doneCount = 0;
    simulation.run(timeline, [&](const VertexBlock& block) {
      writer.write(block);
      output.reportProgress(doneCount += block.getMoments().size(), timeline.size());
    });
  };
  if (output.getFormat() == DumpFormat::npy) {
    VertexNpyWriter writer(*simulation.evaluator_, timeline, output);
    writeBlocks(writer);
    writer.finish();
  } else {
    VertexTextWriter writer(simulation, output.getFormat(), output.getDigits(), output.getFile());
    writeBlocks(writer);
  }
  output.commit();
}

}  // namespace orrery
