#include "tools/measure/measure_evaluator.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <numeric>

#include "runtime/simulation/internal_access.hpp"
#include "tools/measure/measure_parser.hpp"

namespace orrery {
namespace {

MeasureContext makeMeasureContext(const Scene& scene, const Options& options) {
  Options quietOptions = options;
  quietOptions.onWarning = nullptr;
  quietOptions.onPrint = nullptr;
  return {scene, quietOptions, {scene, options}, {scene, quietOptions}};
}

}  // namespace

MeasureEvaluator::MeasureEvaluator(const Scene& scene, const Options& options,
                                   std::span<const std::string> measures)
    : context_(makeMeasureContext(scene, options)) {
  for (const std::string& measure : measures) addMeasure(measure);
}

std::size_t MeasureEvaluator::addMeasure(std::string_view text, const Aliases& aliases) {
  const Measure measure =
      parseMeasure(text, getGraph(context_.scene), context_.quietOptions, aliases);
  functions_.push_back(measure.definition->bind(measure, context_));
  names_.push_back(measure.text);
  return names_.size() - 1;
}

Timeline MeasureEvaluator::buildTimeline(const Frames& frames) {
  Timeline timeline = getSimulation().timeline(frames);
  if (timeline.size() == 0) {
    throw Error("no-frames", "the requested time range contains no frame", {},
                "frames are multiples of the step after --epoch, and --frames and --duration count "
                "from frame 0");
  }
  return timeline;
}

void MeasureEvaluator::forEachBatch(const Timeline& timeline,
                                    const std::function<void(std::span<const Moment>)>& consume) {
  const std::size_t batchSize = context_.sampler.getBatchSize();
  for (std::size_t first = 0; first < timeline.size(); first += batchSize) {
    batch_.resize(std::min(batchSize, timeline.size() - first));
    for (std::size_t i = 0; i < batch_.size(); ++i) batch_[i] = timeline[first + i];
    context_.sampler.load(batch_);
    context_.differentiator.load(batch_);
    consume(batch_);
  }
}

std::vector<MeasureSample> MeasureEvaluator::evaluate(std::size_t index) {
  std::vector<std::size_t> momentIndices(batch_.size());
  std::ranges::iota(momentIndices, std::size_t{0});
  return evaluate(index, momentIndices);
}

std::vector<MeasureSample> MeasureEvaluator::evaluate(std::size_t index,
                                                      std::span<const std::size_t> momentIndices) {
  std::vector<MeasureSample> samples;
  try {
    samples = functions_[index].evaluate(batch_, momentIndices);
    for (std::size_t i = 0; i < samples.size(); ++i) {
      if (std::isfinite(samples[i].value)) continue;
      throw UndefinedMeasure(fmt::format("it overflows at t = {}", batch_[momentIndices[i]].time));
    }
  } catch (const UndefinedMeasure& reason) {
    throw Error("undefined-measure",
                fmt::format("{} is undefined: {}", names_[index], reason.what()),
                {.file = getGraph(context_.scene).documents.front()->source.getName()});
  }
  return samples;
}

}  // namespace orrery
