#include <fmt/format.h>

#include "base/strings.hpp"
#include "orrery/dump.hpp"
#include "tools/dump/dump_output.hpp"
#include "tools/dump/field_writer.hpp"
#include "tools/dump/text_writer.hpp"

namespace orrery {
namespace {

std::vector<std::string> listSelectedLabels(const Simulation& simulation) {
  std::vector<std::string> labels;
  labels.reserve(simulation.rows().size());
  for (const std::size_t row : simulation.rows()) labels.push_back(simulation.scene().label(row));
  return labels;
}

std::unique_ptr<RowFormat> selectRowFormat(const Simulation& simulation, const DumpOutput& output) {
  if (output.getFormat() == DumpFormat::csv) return makeCsvRowFormat(output.getDigits());
  if (output.getFormat() == DumpFormat::jsonl) return makeJsonRowFormat(output.getDigits());
  std::size_t maxLabelLength = 0;
  for (const std::string& label : listSelectedLabels(simulation)) {
    maxLabelLength = std::max(maxLabelLength, label.size());
  }
  return makeTableRowFormat(output.getDigits(), maxLabelLength);
}

void writeRowDump(Simulation& simulation, const Timeline& timeline, DumpOutput& output) {
  const auto writeBlocks = [&](auto& writer) {
    std::size_t framesDone = 0;
    simulation.run(timeline, [&](const Block& block) {
      writer.write(block);
      output.reportProgress(framesDone += block.moments.size(), timeline.size());
    });
  };
  if (output.getFormat() != DumpFormat::npy) {
    const std::unique_ptr<RowFormat> format = selectRowFormat(simulation, output);
    TextWriter writer(simulation, *format, output.getFile(), timeline.size());
    writeBlocks(writer);
    return;
  }
  NpyWriter writer(output.getFile(),
                   fmt::format("{}, {}, 3, 4", timeline.size(), simulation.rows().size()),
                   output.getDigits());
  writeBlocks(writer);
  if (OutputFile* sidecar = output.findSidecar()) {
    writeNpySidecar(*sidecar, simulation, timeline, listSelectedLabels(simulation),
                    output.getDigits());
  }
}

void writeFieldDump(Simulation& simulation, const Timeline& timeline, DumpOutput& output) {
  FieldWriter writer(simulation, output.getFormat(), output.getDigits(), output.getFile(),
                     timeline.size());
  for (std::size_t i = 0; i < timeline.size(); ++i) {
    writer.write(timeline[i]);
    output.reportProgress(i + 1, timeline.size());
  }
  if (OutputFile* sidecar = output.findSidecar()) {
    writeNpySidecar(*sidecar, simulation, timeline, writer.columns(), output.getDigits());
  }
}

}  // namespace

std::optional<DumpFormat> getDumpFormat(const std::filesystem::path& path) {
  const std::string extension =
      toLowerCase((path.extension() == ".gz" ? path.stem() : path).extension().string());
  if (extension == ".csv") return DumpFormat::csv;
  if (extension == ".jsonl" || extension == ".ndjson" || extension == ".json") {
    return DumpFormat::jsonl;
  }
  if (extension == ".npy") return DumpFormat::npy;
  return std::nullopt;
}

void writeDump(Simulation& simulation, const Timeline& timeline, const std::filesystem::path& path,
               const DumpOptions& options) {
  DumpOutput output(path, options, simulation.scene());
  if (simulation.options().fields.empty()) {
    writeRowDump(simulation, timeline, output);
  } else {
    writeFieldDump(simulation, timeline, output);
  }
  output.commit();
}

}  // namespace orrery
