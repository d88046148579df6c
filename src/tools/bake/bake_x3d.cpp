#include "tools/bake/bake_x3d.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <glm/geometric.hpp>
#include <set>

#include "base/limits.hpp"
#include "formats/xml/xml_writer.hpp"
#include "runtime/plan/drivers.hpp"
#include "runtime/simulation/internal_access.hpp"
#include "tools/bake/baked_source.hpp"
#include "tools/bake/error_budget.hpp"
#include "tools/bake/metadata.hpp"
#include "tools/bake/pose_survey.hpp"

#include "tools/export/sampling.hpp"

namespace orrery::bake {
namespace {

constexpr std::string_view gltfHelp = "glTF (-o FILE.glb) can represent any motion";

/// Loads `xml` as if it were in the directory of `original`.
Scene loadXmlVariant(std::string xml, const Scene& original, const Options& options) {
  const SceneGraph& graph = getGraph(original);
  const Document& document = *graph.documents[0];
  // Format detection also considers the extension.
  const std::string name =
      document.source.getName() + (document.encoding == Encoding::xml ? "" : ".x3d");
  return Scene::fromString(std::move(xml), name,
                           {.urlMap = graph.urlMap, .firstFrame = copyOptionsUntil(options, 0)});
}

class X3dBaker {
 public:
  /// `scene` must be XML.
  X3dBaker(const Scene& scene, const Options& options, double tolerance, Notes& notes)
      : graph_(getGraph(scene)),
        options_(options),
        playback_(scene, options),
        dependencies_(graph_, resolveEventTargets(graph_, options.events)),
        tolerance_(tolerance),
        notes_(notes) {}

  std::string bake(const Frames& frames,
                   const std::optional<std::filesystem::path>& outputDirectory) {
    plan(frames);
    BakedSource source(dependencies_);
    std::size_t recordedTargetCount = 0;
    {
      const std::vector<std::vector<BakedField>> fields =
          bakeKeys(dependencies_, playback_, plan_, tolerance_);
      recordedTargetCount = replaceFields(source, fields);
      setMetadata(source, fields);
    }
    if (!plan_.parts.empty()) verify(loadXmlVariant(source.buildText(), playback_.scene, options_));
    addNotes(recordedTargetCount);
    if (outputDirectory) source.relocateUrls(*outputDirectory);
    return source.buildText();
  }

 private:
  void plan(const Frames& frames) {
    for (const Event& event : options_.events) {
      if (graph_.getType(graph_.resolveField(event.field).node).role != Role::lookAt) continue;
      throw Error("cannot-bake",
                  "the target of this event is a FixedRotation, which baking removes",
                  event.location, std::string(gltfHelp));
    }
    double naturalDuration = 0;
    std::optional<double> requestedDuration;
    {
      // This simulation reports the warnings that a run would.
      Simulation simulation = playback_.simulate(playback_.listAllRows(), {}, &options_);
      naturalDuration = simulation.naturalDuration();
      if (frames.count || frames.duration) {
        const Timeline timeline = buildExportTimeline(simulation, frames);
        requestedDuration = timeline[timeline.size() - 1].time;
      }
      const double end =
          requestedDuration.value_or(std::min(naturalDuration, Frames::maxDefaultDuration));
      simulation.run(buildSurveyTimeline(simulation, 0, end, graph_.rows.size()),
                     [](const Block&) {});
    }
    plan_ = planBake(dependencies_, playback_, naturalDuration, requestedDuration, tolerance_);
  }

  /// Returns the number of rows that have keys only because a recording includes them.
  std::size_t replaceFields(BakedSource& source,
                            std::span<const std::vector<BakedField>> fields) const {
    std::set<RowId> recordedTargets;
    for (std::size_t i = 0; i < plan_.parts.size(); ++i) {
      const BakedPart& part = plan_.parts[i];
      const auto isAnimated = [](const BakedField& field) { return !field.segments.empty(); };
      if (!part.hasModifier && std::ranges::none_of(fields[i], isAnimated)) continue;
      const std::string reason = source.getBakeFailureReason(part.row, fields[i]);
      if (!reason.empty()) throwCannotBake(part.row, reason, part.hasModifier);
      source.replaceFields(part.row, fields[i]);
      if (!part.hasModifier) recordedTargets.insert(part.row);
    }
    return recordedTargets.size();
  }

  void setMetadata(BakedSource& source, std::span<const std::vector<BakedField>> fields) const {
    const auto hasKeys = [](const BakedPart& part) { return part.clocks.back().cycle > 0; };
    if (std::ranges::none_of(plan_.parts, hasKeys)) return;
    std::vector<MetadataEntry> entries{
        {std::string(toleranceMetadataName),
         fmt::format("{}", tolerance_ + graph_.documents[0]->statedTolerance)}};
    if (plan_.recording && plan_.recording->isTruncated) {
      entries.emplace_back(std::string(endMetadataName),
                           fmt::format("{}", plan_.recording->duration));
    }
    if (plan_.recording && playback_.epoch != 0) {
      entries.emplace_back(std::string(epochMetadataName), fmt::format("{}", playback_.epoch));
    }
    const auto isScripted = [](const BakedField& field) {
      return std::ranges::any_of(field.segments, [](const BakedField::Segment& segment) {
        return segment.keys.isExactAtFramesOnly;
      });
    };
    if (std::ranges::any_of(fields, [&](const auto& partFields) {
          return std::ranges::any_of(partFields, isScripted);
        })) {
      entries.emplace_back(std::string(frameRateMetadataName),
                           fmt::format("{}", reportFrameSampling(options_.fps, notes_)));
    }
    source.setMetadata(entries);
  }

  [[noreturn]] void throwCannotBake(RowId row, std::string_view reason,
                                    bool hasModifier = true) const {
    const std::string label = graph_.getLabel(row);
    throw Error(
        "cannot-bake",
        hasModifier
            ? fmt::format("cannot bake '{}': {}", label, reason)
            : fmt::format("cannot record '{}', on which a recorded FixedRotation depends: {}",
                          label, reason),
        playback_.scene.location(row), std::string(gltfHelp));
  }

  /// Simulates the edited scene, which finds the cases that one element cannot represent.
  void verify(const Scene& baked) const {
    if (baked.rowCount() != graph_.rows.size()) {
      throw Error("cannot-bake", "the baked scene would have different rows",
                  {graph_.documents[0]->source.getName()}, std::string(gltfHelp));
    }
    Playback bakedPlayback(baked, options_);
    bakedPlayback.epoch = playback_.epoch;
    double end = 0;
    for (const BakedPart& part : plan_.parts) end = std::max(end, 2 * part.clocks.back().end);
    const bool isTruncated = plan_.recording && plan_.recording->isTruncated;
    verifyRun(playback_, bakedPlayback, isTruncated ? plan_.recording->duration : end);
    if (plan_.playedTimers.empty() || plan_.recording) return;
    std::vector<NodeId> bakedTimers;
    bakedTimers.reserve(plan_.playedTimers.size());
    for (const NodeId timer : plan_.playedTimers)
      bakedTimers.push_back(getGraph(baked).resolveNode(graph_.getPath(timer)));
    verifyRun(playback_.withInputs(plan_.playedTimers),
              bakedPlayback.withInputs(std::move(bakedTimers)), end / 2);
  }

  void verifyRun(const Playback& original, const Playback& baked, double end) const {
    std::vector<RowId> rows;
    double maxPivotLength = 0;
    for (const BakedPart& part : plan_.parts) {
      if (rows.empty() || rows.back() != part.row) rows.push_back(part.row);
      const NodeId node = graph_.rows[part.row].node;
      if (const FieldIndex center = graph_.getType(node).find("center"); center != invalidField) {
        maxPivotLength =
            std::max(maxPivotLength, glm::length(graph_.parseInitialValue({node, center}).vec3()));
      }
    }
    std::vector<double> times;
    const std::vector<Pose> expected = [&] {
      Simulation simulation = original.simulate(rows);
      const double maxEnd = simulation.hasState()
                                ? Frames::maxDefaultDuration
                                : original.options.fps.frame(limits::maxFrame).time;
      const Timeline timeline =
          buildSurveyTimeline(simulation, 0, std::min(end, maxEnd), 1000 + rows.size());
      for (std::size_t i = 0; i < timeline.size(); ++i) times.push_back(timeline[i].time);
      return samplePoses(simulation, times);
    }();
    Simulation simulation = baked.simulate(rows);
    // Text and X3D times have rounding errors of their own.
    const double tolerance =
        (tolerance_ + 1e-11 + 1e-14 * std::abs(original.epoch)) * (1 + maxPivotLength);
    const std::optional<std::size_t> mismatch =
        findPoseMismatch(expected, samplePoses(simulation, times), tolerance);
    if (!mismatch) return;
    const RowId row = rows[*mismatch % rows.size()];
    const auto copyCount =
        std::ranges::count(graph_.rows, &graph_.getSyntax(graph_.rows[row].node),
                           [&](const Row& other) { return &graph_.getSyntax(other.node); });
    throwCannotBake(
        row, copyCount > 1
                 ? fmt::format(
                       "USE or a PROTO makes {} rows from this node, and they need different keys",
                       copyCount)
                 : fmt::format("with interpolators, its pose would differ at t = {:g} s",
                               times[*mismatch / rows.size()]));
  }

  void addNotes(std::size_t recordedTargetCount) const {
    if (plan_.parts.empty()) {
      notes_.add("nothing-baked", "the scene has no FixedRotation or KeplerTranslation to replace");
    }
    if (!plan_.recording) return;
    const Recording& recording = *plan_.recording;
    std::string message =
        fmt::format("the motion is not a function of one timer, so {:g} s of it are recorded",
                    recording.duration + recording.period);
    message += recording.end == RecordingEnd::hold ? " and play once"
               : recording.end == RecordingEnd::cycle
                   ? fmt::format(", of which the last {:g} s loop", recording.period)
                   : " and repeat";
    if (recordedTargetCount != 0) {
      message += fmt::format(", including {} of the FixedRotations' targets and their ancestors",
                             recordedTargetCount);
    }
    if (recording.isTruncated) message += "; after that time the result differs from the scene";
    notes_.add(
        "recorded", std::move(message),
        "the recording includes no input but that of --events; --duration limits its length");
  }

  const SceneGraph& graph_;
  const Options& options_;
  Playback playback_;
  DependencyGraph dependencies_;
  double tolerance_;
  Notes& notes_;
  BakePlan plan_;
};

}  // namespace

std::string bakeModifiers(const Scene& scene, const Options& options, const Frames& frames,
                          double tolerance,
                          const std::optional<std::filesystem::path>& outputDirectory,
                          Notes& notes) {
  const SceneGraph& graph = getGraph(scene);
  const bool isConverted = needsXmlConversion(graph);
  const Scene xmlScene = isConverted ? loadXmlVariant(writeXml(graph), scene, options) : scene;
  if (isConverted) {
    notes.add("converted",
              graph.documents[0]->encoding == Encoding::html
                  ? "the result is X3D XML, without the page around the scene"
                  : "the result is X3D XML, without the comments and layout of this file");
  }
  return X3dBaker(xmlScene, options, tolerance, notes).bake(frames, outputDirectory);
}

}  // namespace orrery::bake
