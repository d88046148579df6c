// Formats blocks of poses as lines of text, on all threads of a run.
#pragma once

#include "base/thread_pool.hpp"
#include "orrery/output_file.hpp"
#include "tools/dump/row_format.hpp"

namespace orrery {

class TextWriter {
 public:
  /// Construct it before `simulation` runs.
  TextWriter(Simulation& simulation, RowFormat& format, OutputFile& output, std::size_t frameCount);

  void write(const Block& block);

 private:
  /// The invariant part of a column's lines: its label, and its pose if that is constant.
  struct FixedText {
    std::size_t offset;
    std::uint32_t size;
    bool endsLine;
  };

  void buildFixedText(const Block& block);
  /// Lines `first` to `last` of the block, in frame-major order.
  std::string_view formatChunk(const Block& block, std::size_t first, std::size_t last,
                               std::unique_ptr<char[]>& buffer) const;
  void writeInParallel(const Block& block, std::size_t lineCount);

  const Simulation& simulation_;
  const RowFormat& format_;
  OutputFile& output_;
  std::size_t frameCount_;
  ThreadPool threadPool_;

  std::string fixedText_;
  std::vector<FixedText> columns_;
  std::size_t maxLineBytes_ = 0;
  std::size_t linesPerChunk_ = 0;
  std::vector<std::unique_ptr<char[]>> buffers_{1};
};

}  // namespace orrery
