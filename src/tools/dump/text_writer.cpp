#include "tools/dump/text_writer.hpp"

#include <tbb/parallel_pipeline.h>
#include <tbb/task_arena.h>

#include <cstring>

namespace orrery {
namespace {

/// Small enough to stay in a core's cache between formatting and writing.
constexpr std::size_t chunkBytes = std::size_t{512} << 10U;
/// Beyond this, constant poses are formatted again in every frame, which bounds memory use.
constexpr std::size_t maxFixedTextBytes = std::size_t{256} << 20U;
/// Text is copied in whole strides, which is faster than copying its exact length.
constexpr std::size_t copyStride = 32;

char* copyInStrides(char* out, const char* text, std::size_t size) {
  for (std::size_t done = 0; done < size; done += copyStride) {
    std::memcpy(out + done, text + done, copyStride);
  }
  return out + size;
}

}  // namespace

TextWriter::TextWriter(Simulation& simulation, RowFormat& format, OutputFile& output,
                       std::size_t frameCount)
    : simulation_(simulation),
      format_(format),
      output_(output),
      frameCount_(frameCount),
      threadPool_(simulation.options().threads) {
  format.prepareSimulation(simulation);
  output_.write(format_.formatHeader());
}

void TextWriter::buildFixedText(const Block& block) {
  std::array<char, RowFormat::maxPoseBytes> pose{};
  std::size_t maxLabelLength = 0;
  columns_.reserve(block.columns());
  for (std::size_t column = 0; column < block.columns(); ++column) {
    const std::size_t offset = fixedText_.size();
    fixedText_ += format_.formatLabel(simulation_.scene().label(simulation_.rows()[column]));
    maxLabelLength = std::max(maxLabelLength, fixedText_.size() - offset);
    const bool endsLine = block.isConstant(column) && frameCount_ > 1 && offset < maxFixedTextBytes;
    if (endsLine) {
      fixedText_.append(pose.data(), format_.writePose(pose.data(), block, 0, column));
    }
    columns_.push_back({offset, static_cast<std::uint32_t>(fixedText_.size() - offset), endsLine});
  }
  fixedText_.append(copyStride, '\0');
  maxLineBytes_ = RowFormat::maxMomentBytes + maxLabelLength + RowFormat::maxPoseBytes + copyStride;
  linesPerChunk_ = std::max<std::size_t>(1, chunkBytes / maxLineBytes_);
}

std::string_view TextWriter::formatChunk(const Block& block, std::size_t first, std::size_t last,
                                         std::unique_ptr<char[]>& buffer) const {
  if (!buffer) buffer = std::make_unique_for_overwrite<char[]>(linesPerChunk_ * maxLineBytes_);
  char* out = buffer.get();
  const std::size_t columns = columns_.size();
  const char* fixedText = fixedText_.data();
  std::array<char, RowFormat::maxMomentBytes + copyStride> moment{};
  for (std::size_t index = first / columns; index * columns < last; ++index) {
    const auto momentSize = static_cast<std::size_t>(
        format_.writeMoment(moment.data(), block.moments[index]) - moment.data());
    const std::size_t start = index * columns;
    const std::size_t end = std::min(last - start, columns);
    for (std::size_t column = std::max(first, start) - start; column < end; ++column) {
      const FixedText fixed = columns_[column];
      out = copyInStrides(out, moment.data(), momentSize);
      out = copyInStrides(out, fixedText + fixed.offset, fixed.size);
      if (!fixed.endsLine) out = format_.writePose(out, block, index, column);
    }
  }
  return {buffer.get(), static_cast<std::size_t>(out - buffer.get())};
}

void TextWriter::writeInParallel(const Block& block, std::size_t lineCount) {
  // Chunks finish in order, so a new one can reuse the buffer of the oldest.
  buffers_.resize(2 * static_cast<std::size_t>(tbb::this_task_arena::max_concurrency()));
  std::size_t nextChunk = 0;
  const auto takeChunkIndex = [&](tbb::flow_control& control) {
    if (nextChunk * linesPerChunk_ >= lineCount) control.stop();
    return nextChunk++;
  };
  const auto format = [&](std::size_t chunk) {
    const std::size_t first = chunk * linesPerChunk_;
    return formatChunk(block, first, std::min(first + linesPerChunk_, lineCount),
                       buffers_[chunk % buffers_.size()]);
  };
  const auto writeText = [&](std::string_view text) { output_.write(text); };
  using tbb::filter_mode;
  tbb::parallel_pipeline(
      buffers_.size(),
      tbb::make_filter<void, std::size_t>(filter_mode::serial_in_order, takeChunkIndex) &
          tbb::make_filter<std::size_t, std::string_view>(filter_mode::parallel, format) &
          tbb::make_filter<std::string_view, void>(filter_mode::serial_in_order, writeText));
}

void TextWriter::write(const Block& block) {
  const std::size_t lineCount = block.moments.size() * block.columns();
  if (lineCount == 0) return;
  if (columns_.empty()) buildFixedText(block);
  if (lineCount > linesPerChunk_ && threadPool_.getThreadCount(lineCount) > 1) {
    return threadPool_.within([&] { writeInParallel(block, lineCount); });
  }
  for (std::size_t first = 0; first < lineCount; first += linesPerChunk_) {
    output_.write(
        formatChunk(block, first, std::min(first + linesPerChunk_, lineCount), buffers_[0]));
  }
}

}  // namespace orrery
