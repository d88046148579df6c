#include <fmt/format.h>

#include <algorithm>
#include <cmath>

#include "base/escape.hpp"
#include "base/glob.hpp"
#include "orrery/inspect.hpp"
#include "runtime/events/observer.hpp"
#include "runtime/simulation/internal_access.hpp"
#include "tools/dump/value_format.hpp"
#include "tools/inspect/formatting.hpp"
#include "tools/inspect/lint_context.hpp"

namespace orrery {
namespace {

/// In the order of ObservedEvent::Kind.
constexpr std::array<std::string_view, 4> kindNames{"sent", "received", "ignored", "loop-break"};

bool matchesAny(std::span<const std::string> globs, const std::string& name) {
  return globs.empty() || std::ranges::any_of(globs, [&](const std::string& glob) {
           return matchesGlob(glob, name);
         });
}

/// Selects the fields whose events are written.
class FieldFilter {
 public:
  /// Throws if a pattern matches no field, which would look like a scene without events.
  FieldFilter(const SceneGraph& graph, const TraceOptions& options) : graph_(graph) {
    for (const std::string& name : options.nodes) {
      nodes_.push_back(hasWildcard(name) ? name : graph.getPath(graph.resolveNode(name)));
      requireMatch(name,
                   [&](NodeId node) { return matchesGlob(nodes_.back(), graph.getPath(node)); });
    }
    for (const std::string& name : options.fields) {
      fields_.push_back(hasWildcard(name) ? name
                                          : formatFieldName(graph, graph.resolveField(name)));
      requireMatch(name, [&](NodeId node) { return hasField(node, fields_.back()); });
    }
  }

  [[nodiscard]] bool isSelected(FieldRef fieldRef) const {
    return matchesAny(nodes_, graph_.getPath(fieldRef.node)) &&
           matchesAny(fields_, formatFieldName(graph_, fieldRef));
  }

 private:
  [[nodiscard]] bool hasField(NodeId node, const std::string& glob) const {
    const std::string prefix = graph_.getPath(node) + '.';
    const std::vector<Field>& fields = graph_.getType(node).fields;
    return std::ranges::any_of(fields, [&](const Field& field) {
      return matchesGlob(glob, std::string(prefix).append(field.name));
    });
  }

  void requireMatch(std::string_view name, const std::function<bool(NodeId)>& matches) const {
    if (!hasWildcard(name)) return;
    for (NodeId node = 0; node < graph_.nodes.size(); ++node) {
      if (graph_.isReal(node) && matches(node)) return;
    }
    const std::string& file = graph_.documents.front()->source.getName();
    throw Error("unknown-name", fmt::format("no node or field in {} matches '{}'", file, name));
  }

  const SceneGraph& graph_;
  std::vector<std::string> nodes_, fields_;
};

class Tracer final : public EventObserver {
 public:
  Tracer(const SceneGraph& graph, const TraceOptions& options, const TextSink& write)
      : graph_(graph), filter_(graph, options), json_(options.json), write_(write) {
    showsKind_.fill(options.kinds.empty());
    for (const std::string& kind : options.kinds) {
      const auto* found = std::ranges::find(kindNames, kind);
      if (found == kindNames.end()) {
        throw Error("unknown-name", fmt::format("unknown event kind '{}'", kind), {},
                    "the kinds are sent, received, ignored and loop-break");
      }
      showsKind_.at(found - kindNames.begin()) = true;
    }
  }

  /// Frame 0 is simulated before the timeline is known, so its lines are buffered until this call.
  void begin(bool withFrameZero) {
    if (withFrameZero && !bufferedLines_.empty()) write_(bufferedLines_);
    bufferedLines_ = {};
    hasBegun_ = true;
  }
  void selectMoment(Moment moment) { selectedMoment_ = moment; }

  void observe(const ObservedEvent& event) override {
    if (hasBegun_ && event.moment != selectedMoment_) return;
    if (!showsKind_.at(static_cast<std::size_t>(event.kind)) || !getName(event.fieldRef).isSelected)
      return;
    const std::string line = json_ ? formatJsonLine(event) : formatTextLine(event);
    hasBegun_ ? write_(line) : static_cast<void>(bufferedLines_ += line);
  }

 private:
  struct Name {
    bool isSelected;
    std::string text;    ///< "NODE.FIELD", escaped for the format.
    std::string detail;  ///< The JSON members for its node and field.
  };

  const Name& getName(FieldRef fieldRef) {
    const std::uint64_t key = std::uint64_t{fieldRef.node} << 16U | fieldRef.field;
    auto found = names_.find(key);
    if (found != names_.end()) return found->second;
    const std::string name = formatFieldName(graph_, fieldRef);
    Name entry{fieldRef.field != invalidField && filter_.isSelected(fieldRef),
               json_ ? quoteJson(name) : escapeTerminal(name), ""};
    if (json_ && entry.isSelected) {
      entry.detail =
          fmt::format(R"("node":{},"field":{})", quoteJson(graph_.getPath(fieldRef.node)),
                      quoteJson(graph_.getField(fieldRef).name));
    }
    return names_.emplace(key, std::move(entry)).first->second;
  }

  std::string formatTextLine(const ObservedEvent& event) {
    std::string cause;
    if (event.cause.node != invalidNode) {
      cause = "  <- " + getName(event.cause).text;
    } else {
      cause = event.isExternal ? "  <- outside" : "  <- tick";
    }
    return fmt::format("{:>10.4f}  {:<10}  {} = {}{}\n", event.moment.time,
                       kindNames.at(static_cast<std::size_t>(event.kind)),
                       getName(event.fieldRef).text,
                       escapeTerminal(formatShort(graph_, event.fieldRef, event.value)), cause);
  }

  std::string formatJsonLine(const ObservedEvent& event) {
    const std::string_view noCause = event.isExternal ? R"("outside")" : R"("tick")";
    return fmt::format(R"({{"frame":{},"time":{},"kind":"{}",{},"value":{},"cause":{}}})"
                       "\n",
                       event.moment.frame, formatNumber(event.moment.time),
                       kindNames.at(static_cast<std::size_t>(event.kind)),
                       getName(event.fieldRef).detail, formatEventValue(event),
                       event.cause.node != invalidNode ? getName(event.cause).text : noCause);
  }

  [[nodiscard]] std::string formatEventValue(const ObservedEvent& event) const {
    const FieldType type = graph_.getField(event.fieldRef).type;
    const auto numbers = event.value.numbers();
    if (!std::ranges::all_of(numbers, [](double x) { return std::isfinite(x); })) {
      return "null";
    }
    if (type.element != Element::Node) return formatJsonValue(event.value, type);
    std::vector<std::string> names;
    for (const double node : numbers) names.push_back(findNodeName(graph_, node).value_or("NULL"));
    if (names.empty() && !type.multiple) return "null";
    return formatJsonValue(Value(std::move(names)), {Element::String, type.multiple});
  }

  const SceneGraph& graph_;
  FieldFilter filter_;
  bool json_;
  const TextSink& write_;
  std::array<bool, kindNames.size()> showsKind_{};
  std::unordered_map<std::uint64_t, Name> names_;
  std::string bufferedLines_;
  bool hasBegun_ = false;
  Moment selectedMoment_;
};

/// An output without listeners is not computed unless it is requested. `time` and `elapsedTime`
/// would double the line count, so they are included only `withTimes`.
std::vector<std::string> listTimerOutputs(const SceneGraph& graph, bool withTimes) {
  std::vector<std::string> outputs;
  for (NodeId node = 0; node < graph.nodes.size(); ++node) {
    if (!graph.isReal(node) || !isTimer(graph.getType(node))) continue;
    for (FieldIndex field = 0; field < graph.getType(node).behaviourFields; ++field) {
      const Field& output = graph.getField({node, field});
      const bool isTime = output.name == "time" || output.name == "elapsedTime";
      if (output.access != Access::outputOnly || (isTime && !withTimes)) continue;
      outputs.push_back(SceneGraph::formatFieldAddress({node, field}));
    }
  }
  return outputs;
}

}  // namespace

void writeTrace(const Scene& scene, const TraceOptions& trace, Options options,
                const TextSink& write) {
  Tracer tracer(getGraph(scene), trace, write);
  options.nodes.assign(scene.rowCount() == 0 ? 0 : 1, "*");
  options.fields = listTimerOutputs(getGraph(scene), !trace.fields.empty());
  Simulation simulation = InternalAccess::makeObservedSimulation(scene, std::move(options), tracer);
  const Timeline timeline = simulation.timeline(trace.frames);
  tracer.begin(timeline.size() != 0 && timeline[0] == Moment{});
  for (std::size_t i = 0; i < timeline.size(); ++i) {
    tracer.selectMoment(timeline[i]);
    simulation.seek(timeline[i].time);
  }
  tracer.selectMoment({-1, 0});
}

}  // namespace orrery
