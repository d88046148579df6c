// Formats vertex blocks as CSV, JSON lines or a table, on all of a run's threads.
#pragma once

#include "base/number_format.hpp"
#include "base/thread_pool.hpp"
#include "orrery/output_file.hpp"
#include "orrery/vertices.hpp"

namespace orrery {

class VertexTextWriter {
 public:
  /// Writes the header. `digits` is 0 for exact numbers, or the default precision of a table.
  VertexTextWriter(const VertexSimulation& simulation, DumpFormat format, int digits,
                   OutputFile& output);

  void write(const VertexBlock& block);

 private:
  /// Consecutive vertices of one mesh at one moment.
  struct Chunk {
    Moment moment;
    std::size_t meshIndex;
    std::size_t firstVertex;
    std::span<const glm::dvec3> vertices;
  };

  [[nodiscard]] std::string formatPrefix(const Chunk& chunk) const;
  void formatTableChunk(const Chunk& chunk, std::string& text) const;
  void formatDataChunk(const Chunk& chunk, std::string& text) const;
  void flushChunks();

  DumpFormat format_;
  NumberStyle style_;
  OutputFile& output_;
  ThreadPool threadPool_;
  std::vector<std::string> labels_;  ///< Escaped for the format.
  std::vector<Chunk> pendingChunks_;
  std::size_t pendingLineCount_ = 0;
  std::vector<std::string> buffers_;
};

}  // namespace orrery
