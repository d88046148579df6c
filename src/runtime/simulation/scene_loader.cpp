// If Scripts could change the hierarchy, loading runs frame 0 and records their changes. It then
// links the scene again with those changes, and repeats until a run records what was linked:
// created nodes run only once they are linked, and can then create others.
#include "runtime/simulation/scene_loader.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <iterator>
#include <map>
#include <optional>
#include <utility>

#include "base/escape.hpp"
#include "formats/readers.hpp"
#include "io/text_file.hpp"
#include "link/build_scene.hpp"
#include "runtime/simulation/internal_access.hpp"
#include "script/analysis/creation_log.hpp"

namespace orrery {
namespace {

using script::Creation;
using script::FirstFrameChanges;
using script::NodeReference;

constexpr int maxFirstFrameRuns = 16;

/// The root file of a scene, which may be linked several times.
struct SceneSource {
  std::string name;
  std::filesystem::path path;
  /// For a regular file, retained only if Scripts can create nodes.
  std::optional<std::string> bytes;
  LoadOptions options;

  [[nodiscard]] std::unique_ptr<SceneLinker> makeLinker() const {
    auto document = readDocument(name, bytes ? *bytes : readBytes(path), {options.urlMap});
    document->path = path;
    return std::make_unique<SceneLinker>(std::move(document), options);
  }
};

/// Its name is in the directory of the creator's file, so that relative URLs resolve alike.
std::unique_ptr<Document> readFragment(const SceneGraph& graph, NodeId creator, std::string text) {
  const Source& source = graph.getDocument(creator).source;
  return readDocument(fmt::format("{} (text created by the Script at line {})", source.getName(),
                                  source.getLineNumber(graph.getSyntax(creator).offset)),
                      std::move(text), {graph.urlMap});
}

/// Adds recorded changes to a newly expanded scene, in which created nodes have other indices.
class ChangeLinker {
 public:
  explicit ChangeLinker(SceneLinker& linker)
      : linker_(linker),
        graph_(*linker.getGraph()),
        writtenNodeCount_(static_cast<NodeReference>(graph_.nodes.size())) {}

  /// Returns the changes with the new indices.
  FirstFrameChanges link(const FirstFrameChanges& recorded) && {
    FirstFrameChanges linked;
    for (const Creation& creation : recorded.creations) {
      const NodeId creator = translate(creation.creator);
      if (creator == invalidNode || !script::isScript(graph_, creator)) continue;
      linked.creations.push_back(addScope(creation, creator));
    }
    for (Creation& creation : linked.creations) addAssignments(creation);
    for (const auto& [parent, children] : recorded.children) {
      if (const NodeId node = translate(parent); node != invalidNode) {
        graph_.finalChildren[node] = listNodes(linked.children[node] = translate(children));
      }
    }
    for (const auto& [firstNode, roots] : recorded.roots) {
      if (const NodeId node = translate(firstNode); node != invalidNode) {
        graph_.finalRoots[graph_.nodes[node].scope] =
            listNodes(linked.roots[node] = translate(roots));
      }
    }
    return linked;
  }

 private:
  struct NodeRange {
    std::uint32_t firstNode;
    std::uint32_t nodeCount;
  };

  Creation addScope(Creation creation, NodeId creator) {
    std::string text = creation.text;
    if (!creation.nodeName.empty()) {
      text.insert(text.size() - script::emptyElementSuffix.size(),
                  fmt::format(" DEF=\"{}\"", escapeXml(creation.nodeName)));
    }
    std::unique_ptr<Document> document = readFragment(graph_, creator, std::move(text));
    const auto firstNode = static_cast<std::uint32_t>(graph_.nodes.size());
    // Expanding the scope reads the url of an Inline.
    for (const auto& [key, assignment] : creation.assignments) {
      if (assignment.holdsNodes || key.first >= document->scopeDefinitions[0].nodes.size())
        continue;
      graph_.assignedValues[{firstNode + key.first, key.second}] = assignment.assigned;
    }
    linker_.addCreatedScope(creator, std::move(document));
    const auto nodeCount = static_cast<std::uint32_t>(graph_.nodes.size() - firstNode);
    rangesByRecordedNode_[creation.firstNode] = {firstNode,
                                                 std::min(nodeCount, creation.nodeCount)};
    creation.creator = creator;
    creation.firstNode = firstNode;
    creation.nodeCount = nodeCount;
    return creation;
  }

  void addAssignments(Creation& creation) {
    for (auto& [key, assignment] : creation.assignments) {
      if (key.first >= creation.nodeCount) continue;
      const FieldRef fieldRef{static_cast<std::uint32_t>(creation.firstNode + key.first),
                              key.second};
      if (!assignment.holdsNodes) {
        graph_.assignedValues[fieldRef] = assignment.assigned;
        continue;
      }
      assignment.written = translate(assignment.written);
      assignment.assigned = translate(assignment.assigned);
      const std::vector<NodeId> nodes = listNodes(assignment.assigned);
      graph_.assignedValues[fieldRef] = Value(std::vector<double>(nodes.begin(), nodes.end()));
    }
  }

  /// `invalidNode` for NULL, and for a node that the recording run did not create again.
  [[nodiscard]] NodeId translate(NodeReference reference) const {
    if (reference < writtenNodeCount_) return static_cast<std::uint32_t>(reference);
    const auto next = rangesByRecordedNode_.upper_bound(reference);
    if (next == rangesByRecordedNode_.begin()) return invalidNode;
    const auto& [recordedFirstNode, range] = *std::prev(next);
    const NodeReference offset = reference - recordedFirstNode;
    return offset < range.nodeCount ? static_cast<std::uint32_t>(range.firstNode + offset)
                                    : invalidIndex;
  }

  [[nodiscard]] Value translate(const Value& references) const {
    std::vector<double> translated;
    for (const double reference : references.numbers()) {
      const NodeId node = translate(static_cast<NodeReference>(reference));
      const bool isNode = node != invalidNode && graph_.isReal(node);
      translated.push_back(static_cast<double>(isNode ? NodeReference{node} : script::nullNode));
    }
    return Value(std::move(translated));
  }

  [[nodiscard]] static std::vector<NodeId> listNodes(const Value& references) {
    std::vector<NodeId> nodes;
    for (const double reference : references.numbers()) {
      if (reference >= 0) nodes.emplace_back(static_cast<std::uint32_t>(reference));
    }
    return nodes;
  }

  SceneLinker& linker_;
  SceneGraph& graph_;
  NodeReference writtenNodeCount_;
  std::map<NodeReference, NodeRange> rangesByRecordedNode_;
};

class SceneCopyLinker final : public script::FragmentLinker {
 public:
  SceneCopyLinker(const SceneSource& source, const SceneGraph& original)
      : linker_(source.makeLinker()) {
    (void)ChangeLinker(*linker_).link(original.creationLog->changes);
    if (linker_->getGraph()->nodes.size() != original.nodes.size()) {
      throw Error("missing-file", "a file of the scene has changed since it was loaded",
                  {source.name});
    }
  }

  [[nodiscard]] const SceneGraph& getGraph() const override { return *linker_->getGraph(); }
  void addFragment(NodeId creator, const std::string& text) override {
    linker_->addCreatedScope(creator, readFragment(getGraph(), creator, text));
  }

 private:
  std::unique_ptr<SceneLinker> linker_;
};

/// Whether `action` returns without an Error.
template <class Action>
bool succeeds(Action action) {
  try {
    action();
    return true;
  } catch (const Error&) {
    return false;
  }
}

/// What affects frame 0. A name may denote a created node that is not linked yet.
Options selectFirstFrameOptions(const SceneGraph& graph, const Options& requested) {
  Options options{.fps = requested.fps,
                  .epoch = requested.epoch,
                  .seed = requested.seed,
                  .keepGoing = true,
                  .threads = 1};
  for (const std::string& timer : requested.play) {
    if (succeeds([&] { (void)graph.resolveNode(timer); })) options.play.push_back(timer);
  }
  for (const Event& event : requested.events) {
    if (event.time <= 0 && succeeds([&] { (void)graph.resolveField(event.field); })) {
      options.events.push_back(event);
    }
  }
  return options;
}

/// Every dependency closure includes what can change the hierarchy. This adds what can create
/// nodes, and the created groups, which join the hierarchy only in the next run.
Selection selectStructure(const SceneGraph& graph) {
  Selection selection;
  for (const auto& [node, entry] : graph.creationLog->scripts.getEntries()) {
    if (entry.summary->couldCreateNodes()) selection.fields.push_back({node, 0});
  }
  for (const Creation& creation : graph.creationLog->changes.creations) {
    for (std::uint32_t offset = 0; offset < creation.nodeCount; ++offset) {
      const auto node = static_cast<std::uint32_t>(creation.firstNode + offset);
      if (!graph.isReal(node) || graph.inHierarchy[node]) continue;
      for (const FieldIndex field : graph.getType(node).childFields) {
        selection.fields.push_back({node, field});
      }
    }
  }
  return selection;
}

class SceneLoader {
 public:
  SceneLoader(SceneSource source, ScriptAnalysis analysis)
      : firstFrame_(std::exchange(source.options.firstFrame, {})),
        source_(std::make_shared<SceneSource>(std::move(source))),
        analysis_(analysis) {}

  std::shared_ptr<const SceneGraph> load() {
    std::shared_ptr<SceneGraph> graph = link({});
    for (int runCount = 1; hasScriptWithNodes(*graph); ++runCount) {
      const FirstFrameChanges recorded = runFirstFrame(graph);
      if (recorded == graph->creationLog->changes) break;
      if (runCount == maxFirstFrameRuns) {
        throw Error(
            "limit",
            fmt::format("the nodes that Scripts create still differ after {} runs of frame 0",
                        maxFirstFrameRuns),
            graph->getLocation(graph->creationLog->scripts.getEntries().begin()->first),
            "look for created Scripts that create further Scripts without end");
      }
      graph.reset();
      graph = link(recorded);
    }
    if (overrideError_) throw Error(std::vector{*overrideError_});
    return graph;
  }

 private:
  static bool hasScriptWithNodes(const SceneGraph& graph) {
    return graph.creationLog &&
           std::ranges::any_of(graph.creationLog->scripts.getEntries(), [&](const auto& entry) {
             return entry.second.summary->couldObtainNodes(graph.getType(entry.first));
           });
  }

  /// An override may name a created node, so an unknown name is an error only in the last graph.
  std::shared_ptr<SceneGraph> link(const FirstFrameChanges& recorded) {
    overrideError_.reset();
    try {
      return linkSource(source_, recorded);
    } catch (const Error& error) {
      const bool isUnknownName = error.diagnostics().front().code == "unknown-name";
      if (!isUnknownName || source_->options.overrides.empty()) throw;
      overrideError_ = error.diagnostics().front();
    }
    const auto reduced = std::make_shared<SceneSource>(*source_);
    reduced->options.overrides.clear();
    const std::shared_ptr<SceneGraph> graph = linkSource(reduced, recorded);
    for (const FieldOverride& entry : source_->options.overrides) {
      if (succeeds([&] { (void)graph->resolveField(entry.field); })) {
        reduced->options.overrides.push_back(entry);
      }
    }
    return linkSource(reduced, recorded);
  }

  [[nodiscard]] std::shared_ptr<SceneGraph> linkSource(const std::shared_ptr<SceneSource>& source,
                                                       const FirstFrameChanges& recorded) const {
    const std::unique_ptr<SceneLinker> linker = source->makeLinker();
    FirstFrameChanges changes = ChangeLinker(*linker).link(recorded);
    linker->finish();
    std::shared_ptr<SceneGraph> graph = linker->getGraph();
    for (const auto& [fieldRef, text] : graph->overrides) graph->assignedValues.erase(fieldRef);

    script::ScriptTable scripts(*graph, analysis_ == ScriptAnalysis::enabled);
    if (scripts.getEntries().empty()) return graph;
    graph->creationLog =
        std::make_shared<script::CreationLog>(std::move(scripts), std::move(changes));
    script::CreationLog& log = *graph->creationLog;
    for (const Creation& creation : log.changes.creations) {
      log.creationsByScript[static_cast<std::uint32_t>(creation.creator)].push_back(&creation);
    }
    const auto createsNodes = [](const auto& entry) {
      return entry.second.summary->couldCreateNodes();
    };
    if (!source->bytes && std::ranges::any_of(log.scripts.getEntries(), createsNodes)) {
      source->bytes = readBytes(source->path);
    }
    log.makeFragmentLinker = [source, original = graph.get()] {
      return std::make_unique<SceneCopyLinker>(*source, *original);
    };
    return graph;
  }

  /// Errors are left to the simulations of the scene, which report those that affect them.
  [[nodiscard]] FirstFrameChanges runFirstFrame(const std::shared_ptr<SceneGraph>& graph) const {
    FirstFrameChanges recorded;
    graph->creationLog->recording = &recorded;
    const bool isComplete = succeeds([&] {
      InternalAccess::makeSimulation(InternalAccess::makeScene(graph),
                                     selectFirstFrameOptions(*graph, firstFrame_),
                                     selectStructure(*graph))
          .seek(0);
    });
    graph->creationLog->recording = nullptr;
    return isComplete ? recorded : graph->creationLog->changes;
  }

  Options firstFrame_;
  std::shared_ptr<SceneSource> source_;
  ScriptAnalysis analysis_;
  std::optional<Diagnostic> overrideError_;
};

}  // namespace

std::shared_ptr<const SceneGraph> loadSceneFile(const std::filesystem::path& path,
                                                const LoadOptions& options,
                                                ScriptAnalysis analysis) {
  // A pipe can be read only once.
  std::error_code ignored;
  const bool isRegular = path != "-" && std::filesystem::is_regular_file(path, ignored);
  return SceneLoader({getDisplayName(path), path == "-" ? "" : path,
                      isRegular ? std::nullopt : std::optional(readBytes(path)), options},
                     analysis)
      .load();
}

std::shared_ptr<const SceneGraph> loadSceneText(std::string text, const std::string& name,
                                                const LoadOptions& options,
                                                ScriptAnalysis analysis) {
  return SceneLoader({name, {}, std::move(text), options}, analysis).load();
}

}  // namespace orrery
