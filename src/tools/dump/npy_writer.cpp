#include "tools/dump/npy_writer.hpp"

#include <fmt/format.h>

#include "base/escape.hpp"
#include "base/number_format.hpp"
#include "base/strings.hpp"
#include "runtime/pose/block_access.hpp"

namespace orrery {
namespace {

std::span<const double> viewAsNumbers(std::span<const Pose> poses) {
  static_assert(sizeof(Pose) == 12 * sizeof(double));
  return {reinterpret_cast<const double*>(poses.data()), 12 * poses.size()};
}

void writeDoubles(OutputFile& output, std::span<const double> numbers) {
  output.write({reinterpret_cast<const char*>(numbers.data()), numbers.size_bytes()});
}

template <typename FormatElement>
void writeJsonList(OutputFile& output, std::string_view key, std::size_t size,
                   FormatElement formatElement) {
  output.write(fmt::format(",\n  \"{}\": [", key));
  for (std::size_t i = 0; i < size; ++i) {
    if (i != 0) output.write(", ");
    output.write(formatElement(i));
  }
  output.write("]");
}

}  // namespace

std::filesystem::path getNpySidecarPath(std::filesystem::path array) {
  // Links can form a cycle, which the kernel reports at this depth.
  constexpr int maxLinkDepth = 40;
  std::error_code error;
  for (int depth = 0; depth < maxLinkDepth && is_symlink(array, error); ++depth) {
    array = array.parent_path() / read_symlink(array, error);
  }
  return array += ".json";
}

std::filesystem::path findNpySidecar(const std::filesystem::path& array) {
  std::filesystem::path sidecar = getNpySidecarPath(array);
  std::filesystem::path older = array;
  if (older.extension() == ".gz") older.replace_extension();
  older += ".json";
  std::error_code ignored;
  return !exists(sidecar, ignored) && exists(older, ignored) ? older : sidecar;
}

NpyWriter::NpyWriter(OutputFile& output, std::string_view shape, int digits)
    : output_(output), digits_(digits) {
  // Format 1.0: the magic, the version, a length of two bytes, and text padded to align the data.
  constexpr std::size_t headerBytes = 128;
  constexpr std::size_t textBytes = headerBytes - npyMagic.size() - 4;
  const std::string text =
      fmt::format("{{'descr': '<f8', 'fortran_order': False, 'shape': ({}), }}", shape);
  output_.write(fmt::format("{}\x01{}{}{}{:<{}}\n", npyMagic, '\0', static_cast<char>(textBytes),
                            '\0', text, textBytes - 1));
}

void NpyWriter::write(std::span<const double> numbers) {
  if (digits_ == 0) {
    writeDoubles(output_, numbers);
    return;
  }
  for (const double number : numbers) {
    const double rounded = parseNumber(formatNumber(number, {digits_})).value_or(number);
    writeDoubles(output_, {&rounded, 1});
  }
}

void NpyWriter::write(const Block& block) {
  if (BlockAccess::getMovingColumnCount(block) == block.columns()) {
    write(viewAsNumbers(BlockAccess::getMovingPoses(block)));
    return;
  }
  for (std::size_t index = 0; index < block.moments.size(); ++index) {
    for (auto column = static_cast<std::uint32_t>(frame_.size()); column < block.columns();
         ++column) {
      frame_.push_back(block.pose(index, column));
      if (!block.isConstant(column)) movingColumns_.push_back(column);
    }
    for (const std::uint32_t column : movingColumns_) frame_[column] = block.pose(index, column);
    write(viewAsNumbers(frame_));
  }
}

void writeNpySidecar(OutputFile& output, const Simulation& simulation, const Timeline& timeline,
                     std::span<const std::string> labels, int digits) {
  const FrameRate rate = simulation.options().fps;
  output.write(fmt::format("{{\n  \"fps\": [{}, {}],\n  \"epoch\": {},\n  \"digits\": {}",
                           formatNumber(rate.frames), formatNumber(rate.seconds),
                           formatNumber(simulation.epoch()),
                           digits != 0 ? std::to_string(digits) : "null"));
  writeJsonList(output, "labels", labels.size(),
                [&](std::size_t i) { return quoteJson(labels[i]); });
  writeJsonList(output, "frames", timeline.size(),
                [&](std::size_t i) { return std::to_string(timeline[i].frame); });
  writeJsonList(output, "times", timeline.size(),
                [&](std::size_t i) { return formatNumber(timeline[i].time); });
  output.write("\n}\n");
}

}  // namespace orrery
