#include "tools/vertices/vertex_text_writer.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <charconv>
#include <cmath>

#include "base/escape.hpp"

namespace orrery {
namespace {

constexpr std::size_t maxLinesPerChunk = 2048;
constexpr std::size_t maxPendingChunkCount = 32;
constexpr int defaultTableDigits = 6;

}  // namespace

VertexTextWriter::VertexTextWriter(const VertexSimulation& simulation, DumpFormat format,
                                   int digits, OutputFile& output)
    : format_(format),
      style_(format == DumpFormat::table
                 ? NumberStyle{digits != 0 ? digits : defaultTableDigits, false}
                 : NumberStyle{digits}),
      output_(output),
      threadPool_(simulation.getOptions().threads),
      buffers_(maxPendingChunkCount) {
  std::size_t labelWidth = 4;
  for (std::size_t mesh = 0; mesh < simulation.getMeshCount(); ++mesh) {
    const std::string& label = simulation.getMeshLabel(mesh);
    labels_.push_back(format == DumpFormat::csv     ? quoteCsv(label)
                      : format == DumpFormat::jsonl ? quoteJson(label)
                                                    : escapeTerminal(label));
    labelWidth = std::clamp<std::size_t>(label.size(), labelWidth, 48);
  }
  if (format == DumpFormat::csv) output_.write("frame,time,mesh,vertex,x,y,z\n");
  if (format != DumpFormat::table) return;
  for (std::string& label : labels_) label = fmt::format("{:<{}}", label, labelWidth);
  output_.write(fmt::format("{0:>6} {1:>10}  {2:<{7}} {3:>7} {4:>{8}} {5:>{8}} {6:>{8}}\n", "frame",
                            "time", "mesh", "vertex", "x", "y", "z", labelWidth,
                            style_.digits + 6));
}

std::string VertexTextWriter::formatPrefix(const Chunk& chunk) const {
  const auto [frame, time] = chunk.moment;
  const std::string& label = labels_[chunk.meshIndex];
  if (format_ == DumpFormat::table) return fmt::format("{:>6} {:>10.4f}  {}", frame, time, label);
  if (format_ == DumpFormat::csv) return fmt::format("{},{},{},", frame, formatNumber(time), label);
  return fmt::format(R"({{"frame":{},"time":{},"mesh":{},"vertex":)", frame, formatNumber(time),
                     label);
}

void VertexTextWriter::formatTableChunk(const Chunk& chunk, std::string& text) const {
  const std::string prefix = formatPrefix(chunk);
  text.clear();
  std::size_t index = chunk.firstVertex;
  for (const glm::dvec3& vertex : chunk.vertices) {
    text += fmt::format("{} {:>7}", prefix, index++);
    const double roundingError = 1e-14 * std::hypot(vertex.x, vertex.y, vertex.z);
    for (int axis = 0; axis < 3; ++axis) {
      const double number = std::abs(vertex[axis]) < roundingError ? 0 : vertex[axis];
      text += fmt::format(" {:>{}}", formatNumber(number, style_), style_.digits + 6);
    }
    text += '\n';
  }
}

void VertexTextWriter::formatDataChunk(const Chunk& chunk, std::string& text) const {
  using Separators = std::array<std::string_view, 4>;
  const Separators separators = format_ == DumpFormat::csv
                                    ? Separators{",", ",", ",", "\n"}
                                    : Separators{",\"x\":", ",\"y\":", ",\"z\":", "}\n"};
  const std::string prefix = formatPrefix(chunk);
  constexpr std::size_t maxIndexBytes = 20;
  const std::size_t maxLineBytes = prefix.size() + 2 * maxIndexBytes + 3 * maxNumberBytes;
  text.resize_and_overwrite(chunk.vertices.size() * maxLineBytes, [&](char* start, std::size_t) {
    char* out = start;
    std::size_t index = chunk.firstVertex;
    for (const glm::dvec3& vertex : chunk.vertices) {
      out = std::ranges::copy(prefix, out).out;
      out = std::to_chars(out, out + maxIndexBytes, index++).ptr;
      for (int axis = 0; axis < 3; ++axis) {
        out = writeNumber(std::ranges::copy(separators[axis], out).out, vertex[axis], style_);
      }
      out = std::ranges::copy(separators[3], out).out;
    }
    return out - start;
  });
}

void VertexTextWriter::flushChunks() {
  const auto formatChunk = format_ == DumpFormat::table ? &VertexTextWriter::formatTableChunk
                                                        : &VertexTextWriter::formatDataChunk;
  // A vertex has a quarter of the numbers of a pose.
  threadPool_.forEach(pendingChunks_.size(), pendingLineCount_ / 4, [&](std::size_t index) {
    (this->*formatChunk)(pendingChunks_[index], buffers_[index]);
  });
  for (std::size_t index = 0; index < pendingChunks_.size(); ++index)
    output_.write(buffers_[index]);
  pendingChunks_.clear();
  pendingLineCount_ = 0;
}

void VertexTextWriter::write(const VertexBlock& block) {
  for (std::size_t moment = 0; moment < block.getMoments().size(); ++moment) {
    for (std::size_t mesh = 0; mesh < block.getMeshCount(); ++mesh) {
      const std::span<const glm::dvec3> vertices = block.getVertices(moment, mesh);
      for (std::size_t first = 0; first < vertices.size(); first += maxLinesPerChunk) {
        const std::size_t count = std::min(maxLinesPerChunk, vertices.size() - first);
        pendingChunks_.push_back(
            {block.getMoments()[moment], mesh, first, vertices.subspan(first, count)});
        pendingLineCount_ += count;
        if (pendingChunks_.size() == maxPendingChunkCount) flushChunks();
      }
    }
  }
  flushChunks();
}

}  // namespace orrery
