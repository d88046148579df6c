// Measures as a table in memory, or as a dump.
#include <algorithm>

#include "tools/dump/column_writer.hpp"
#include "tools/dump/dump_output.hpp"
#include "tools/measure/measure_evaluator.hpp"

namespace orrery {

MeasureTable sampleMeasures(const Scene& scene, std::span<const std::string> measures,
                            const Options& options, const Frames& frames) {
  MeasureEvaluator evaluator(scene, options, measures);
  MeasureTable table{evaluator.getNames(), {}, std::vector<std::vector<double>>(measures.size())};
  evaluator.forEachBatch(evaluator.buildTimeline(frames), [&](std::span<const Moment> moments) {
    table.moments.append_range(moments);
    for (std::size_t index = 0; index < measures.size(); ++index) {
      for (const MeasureSample& sample : evaluator.evaluate(index)) {
        table.columns[index].push_back(sample.value);
      }
    }
  });
  return table;
}

void writeMeasures(const Scene& scene, std::span<const std::string> measures,
                   const std::filesystem::path& path, const Options& options, const Frames& frames,
                   const DumpOptions& dumpOptions) {
  MeasureEvaluator evaluator(scene, options);
  std::vector<ColumnWriter::Series> series;
  for (const std::string& measure : measures) {
    // A JSON object cannot have a key twice.
    if (std::ranges::contains(evaluator.getNames(), measure)) continue;
    const std::size_t index = evaluator.addMeasure(measure);
    series.push_back({evaluator.getNames()[index], {Element::Double}});
  }
  const Timeline timeline = evaluator.buildTimeline(frames);
  DumpOutput output(path, dumpOptions, scene);
  ColumnWriter writer(series, output.getFormat(), output.getDigits(), output.getFile(),
                      timeline.size());

  std::size_t doneCount = 0;
  std::vector<Value> values(series.size());
  evaluator.forEachBatch(timeline, [&](std::span<const Moment> moments) {
    std::vector<std::vector<MeasureSample>> columns(series.size());
    for (std::size_t index = 0; index < series.size(); ++index)
      columns[index] = evaluator.evaluate(index);
    for (std::size_t i = 0; i < moments.size(); ++i) {
      for (std::size_t index = 0; index < series.size(); ++index)
        values[index] = Value(columns[index][i].value);
      writer.write(moments[i], values);
    }
    output.reportProgress(doneCount += moments.size(), timeline.size());
  });
  if (OutputFile* sidecar = output.findSidecar()) {
    writeNpySidecar(*sidecar, evaluator.getSimulation(), timeline, writer.getColumnNames(),
                    output.getDigits());
  }
  output.commit();
}

}  // namespace orrery
