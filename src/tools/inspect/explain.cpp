#include <fmt/format.h>

#include <algorithm>
#include <utility>

#include "base/escape.hpp"
#include "orrery/inspect.hpp"
#include "runtime/events/sorted_vector.hpp"
#include "runtime/simulation/internal_access.hpp"
#include "tools/inspect/driver_chains.hpp"
#include "tools/inspect/formatting.hpp"
#include "tools/inspect/status.hpp"
#include "tools/spaces/frames.hpp"
#include "tools/spaces/snapshot.hpp"

namespace orrery {
namespace {

/// A row, and its ancestors as far as they are explained; then the next ancestor, or `invalidRow`.
std::vector<RowId> listAncestors(const SceneGraph& graph, const ExplainOptions& explainOptions) {
  std::vector<RowId> rows{graph.resolveRow(explainOptions.node)};
  do {
    rows.push_back(graph.rows[rows.back()].parent);
  } while (rows.back() != invalidRow && rows.size() - 2 < explainOptions.ancestors);
  return rows;
}

std::string formatPose(const NodePose& pose) {
  std::string text = "at " + formatShort(pose.translation);
  if (pose.rotation && (*pose.rotation)[3] > 1e-12)
    text += ", rotated " + formatShort(*pose.rotation);
  if (glm::length(pose.scale - 1.0) > 1e-12) text += ", scaled " + formatShort(pose.scale);
  return text + (pose.skewed ? ", skewed" : "");
}

class Explainer {
 public:
  Explainer(const Scene& scene, const ExplainOptions& explainOptions, const Options& options)
      : graph_(getGraph(scene)),
        dependencies_(graph_),
        rows_(listAncestors(graph_, explainOptions)),
        snapshot_(scene, explainOptions.time, options, rows_, listRequiredFields()),
        context_(dependencies_, options),
        now_(snapshot_.simulation().now()),
        eventTargets_(resolveEventTargets(graph_, options.events)) {}

  std::string buildText() {
    for (std::size_t i = 0; i + 1 < rows_.size(); ++i) explainRow(rows_[i]);
    if (rows_.back() != invalidRow) summarizeAncestors(rows_.back());
    const std::string details = std::exchange(text_, {});
    const std::string label = graph_.getLabel(rows_.front());
    if (isMoving()) {
      addLine(0, fmt::format("{} is moving at t = {} s (frame {}).", label, formatShort(now_.time),
                             now_.frame));
    } else {
      addLine(0, fmt::format("{} is stationary at t = {} s (frame {}):", label,
                             formatShort(now_.time), now_.frame));
      explainConstantPose();
    }
    return text_ + details;
  }

 private:
  [[nodiscard]] std::vector<FieldRef> listRequiredFields() const {
    std::vector<FieldRef> fieldRefs;
    for (const RowId row : rows_) {
      if (row != invalidRow) appendPoseFields(graph_, graph_.rows[row].node, fieldRefs);
    }
    for (const FieldRef fieldRef : std::vector(fieldRefs)) {
      for (const Cause& cause : findCauses(dependencies_, fieldRef).list) {
        if (cause.driver.source.field != invalidField) fieldRefs.push_back(cause.driver.source);
        appendStatusFields(dependencies_, cause.driver.source.node, fieldRefs);
      }
    }
    sortAndRemoveDuplicates(fieldRefs);
    return fieldRefs;
  }

  void addLine(int indent, const std::string& line) {
    text_.append(2 * static_cast<std::size_t>(indent), ' ').append(escapeTerminal(line)) += '\n';
  }

  void addReason(std::string reason) {
    if (std::ranges::contains(reasons_, reason)) return;
    reasons_.push_back(std::move(reason));
  }

  void explainRow(RowId row) {
    const auto [node, parent, ordinal] = graph_.rows[row];
    text_ += '\n';
    addLine(0, fmt::format("{}  {}  {}", graph_.getLabel(row), graph_.getType(node).name,
                           formatFileAndLine(graph_, node)));
    std::vector<FieldRef> fieldRefs;
    appendPoseFields(graph_, node, fieldRefs);
    for (const FieldRef fieldRef : fieldRefs) explainField(fieldRef);
    for (const NodeId modifier : dependencies_.getModifiers(node)) {
      const std::string location = formatFileAndLine(graph_, modifier);
      addLine(1, fmt::format("{} {}  {}", graph_.getType(modifier).name,
                             formatWrittenFields(graph_, modifier), location));
      isDriven_ = true;
    }
    isDriven_ = isDriven_ || graph_.getType(node).role >= Role::billboard;
    const glm::dmat3 stretch = computeOwnStretch(snapshot_.getReader(node));
    if (parent != invalidRow && !isSingular(glm::dmat3(snapshot_.getWorldFromRow(parent)))) {
      addLine(1, fmt::format(
                     "in {}: {}", graph_.getLabel(parent),
                     formatPose(decomposePose(snapshot_.getSpaceFromRow(row, parent), stretch))));
    }
    addLine(1,
            "in the world: " + formatPose(decomposePose(snapshot_.getWorldFromRow(row), stretch)));
  }

  void summarizeAncestors(RowId first) {
    std::size_t count = 0;
    for (RowId row = first; row != invalidRow; row = graph_.rows[row].parent) {
      const NodeId node = graph_.rows[row].node;
      isDriven_ = isDriven_ || !dependencies_.getRoutesTo(node).empty() ||
                  !dependencies_.getDirectWritesTo(node).empty() ||
                  !dependencies_.getModifiers(node).empty();
      ++count;
    }
    text_ += '\n';
    addLine(0, fmt::format("{} and the {} above it (--ancestors shows more)  {}",
                           graph_.getLabel(first), count - 1,
                           formatFileAndLine(graph_, graph_.rows[first].node)));
    addLine(1, "in the world: " +
                   formatPose(decomposePose(snapshot_.getWorldFromRow(first), glm::dmat3(1))));
  }

  void explainField(FieldRef fieldRef) {
    const Causes causes = findCauses(dependencies_, fieldRef);
    const bool hasEvents = std::ranges::binary_search(eventTargets_, fieldRef);
    const bool isWritten = graph_.findValueSyntax(fieldRef).has_value();
    if (causes.list.empty() && !hasEvents && !isWritten) return;
    std::string line = fmt::format("{} {}", graph_.getField(fieldRef).name,
                                   formatShort(graph_, fieldRef, snapshot_.getValue(fieldRef)));
    if (hasEvents) {
      line += "  (set by external events)";
    } else if (causes.list.empty()) {
      line += fmt::format("  (written at {})", formatFileAndLine(graph_.getLocation(fieldRef)));
    }
    addLine(1, line);
    isDriven_ = isDriven_ || hasEvents || !causes.list.empty();
    for (std::size_t i = 0; i < causes.list.size(); ++i) {
      explainCause(std::span(causes.list).subspan(i));
    }
    if (causes.isTruncated) addLine(2, "and more; 'orrery trace' shows every event");
  }

  /// Explains the first of `causes`; those that lead to it follow it.
  void explainCause(std::span<const Cause> causes) {
    const auto& [driver, target, depth] = causes.front();
    const NodeId node = driver.source.node;
    const NodeType& type = graph_.getType(node);
    const std::string location = formatFileAndLine(graph_, node);
    addLine(2 + depth, fmt::format("{}from {}  {}", depth == 0 ? "" : getInputName(target) + " ",
                                   graph_.describeNode(node), location));
    DriverStatus status{"may write it directly"};
    if (isTimer(type)) {
      status = describeTimerStatus(context_, snapshot_.getReader(node), now_.time);
    } else if (hasKeys(type) && graph_.getField(driver.source).access == Access::outputOnly) {
      status = describeInterpolation(causes);
      explainKeyWarnings(node, 3 + depth);
    } else if (driver.source.field != invalidField) {
      status = {fmt::format("has {} {}", graph_.getField(driver.source).name,
                            formatShort(graph_, driver.source, snapshot_.getValue(driver.source)))};
      if ((isInputSensor(getNodeKind(type)) ||
           getNodeKind(type) == NodeKind::environmentalSensor) &&
          depth == 0) {
        addReason(fmt::format("{} sends events only when it is triggered, as by --events  {}",
                              graph_.describeNode(node), location));
      }
    }
    addLine(3 + depth, status.text);
    if (status.isIdle)
      addReason(fmt::format("{} {}  {}", graph_.describeNode(node), status.text, location));
  }

  [[nodiscard]] std::string getInputName(FieldRef input) const {
    const std::string_view name = graph_.getField(input).name;
    return std::string(name.starts_with("set_") ? name.substr(4) : name);
  }

  /// If several timers drive an interpolator, its fraction is that of the active one.
  DriverStatus describeInterpolation(std::span<const Cause> causes) {
    const FieldRef output = causes.front().driver.source;
    const FieldRef input{output.node, fractionInput};
    const std::vector<Driver> drivers = findDrivers(dependencies_, input);
    if (drivers.empty() && !context_.canReceive(output.node, {"next", "previous"})) {
      return {"has no ROUTE to its set_fraction", true};
    }
    std::vector<FieldRef> senders;
    for (const Cause& cause : causes.subspan(1)) {
      if (cause.depth <= causes.front().depth) break;
      const FieldRef source = cause.driver.source;
      if (cause.target != input || source.field == invalidField) continue;
      const NodeReader reader = snapshot_.getReader(source.node);
      if (isTimer(reader.getType()) && reader.get("isActive").boolean()) {
        senders = {source};
        break;
      }
      if (!isTimer(reader.getType()) || hasSentFraction(reader)) senders.push_back(source);
    }
    const std::string value = formatShort(graph_, output, snapshot_.getValue(output));
    if (senders.size() != 1)
      return {senders.empty() && !drivers.empty() ? "has received no fraction"
                                                  : "has the value " + value};
    DriverStatus status = describeKeyPosition(snapshot_.getReader(output.node),
                                              snapshot_.getValue(senders[0]).number());
    status.text += ", and gives " + value;
    return status;
  }

  void explainKeyWarnings(NodeId keyed, int indent) {
    std::vector<Diagnostic> found;
    checkKeys(context_, keyed, found);
    for (const Diagnostic& warning : found) {
      addLine(indent, fmt::format("warning: {}; {}", warning.message, warning.help));
    }
  }

  /// Seeks to the adjacent frames, so call it after all other reads.
  bool isMoving() {
    Simulation& simulation = snapshot_.simulation();
    const FrameRate rate = simulation.options().fps;
    const glm::dmat4 pose = snapshot_.getWorldFromRow(rows_.front());
    const auto differsAt = [&](std::int64_t frame) {
      simulation.seek(rate.frame(frame).time);
      return snapshot_.getWorldFromRow(rows_.front()) != pose;
    };
    const std::int64_t before = now_ == rate.frame(now_.frame) ? now_.frame - 1 : now_.frame;
    return differsAt(now_.frame + 1) || (reasons_.empty() && before >= 0 && differsAt(before));
  }

  void explainConstantPose() {
    for (const std::string& reason : reasons_) addLine(1, reason);
    if (!reasons_.empty()) return;
    if (isDriven_) {
      addLine(1, "its drivers and those of its ancestors give the same pose in adjacent frames");
      return;
    }
    addLine(1, "no ROUTE leads to a field of its pose, or of an ancestor's");
    constexpr std::size_t maxHintCount = 3;
    std::vector<Diagnostic> unconnected;
    checkConnections(context_, unconnected);
    std::erase_if(unconnected,
                  [](const Diagnostic& warning) { return !warning.code.starts_with("interp"); });
    unconnected.resize(std::min(unconnected.size(), maxHintCount));
    for (const Diagnostic& warning : unconnected) {
      addLine(1, fmt::format("{}  {}", warning.message, formatFileAndLine(warning.location)));
    }
  }

  const SceneGraph& graph_;
  const DependencyGraph dependencies_;
  std::vector<RowId> rows_;
  Snapshot snapshot_;
  AnimationLintContext context_;
  Moment now_;
  std::vector<FieldRef> eventTargets_;
  std::string text_;
  std::vector<std::string> reasons_;
  bool isDriven_ = false;
};

}  // namespace

std::string explain(const Scene& scene, const ExplainOptions& explainOptions,
                    const Options& options) {
  return Explainer(scene, explainOptions, options).buildText();
}

}  // namespace orrery
