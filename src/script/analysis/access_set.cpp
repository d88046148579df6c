#include "script/analysis/access_set.hpp"

#include <algorithm>
#include <deque>
#include <map>
#include <set>
#include <tuple>
#include <unordered_set>
#include <utility>

#include "runtime/events/sorted_vector.hpp"
#include "script/analysis/creation_log.hpp"
#include "script/analysis/field_names.hpp"

namespace orrery::script {
namespace {

struct ScriptPointsTo;

/// The nodes and fields that one AccessPattern reaches from one list of nodes. Scripts for which
/// both are equal share the region, which keeps the analysis linear in their number.
struct Region {
  AccessSet accessSet;
  std::vector<NodeId> nodes;
  /// The SFNode and MFNode fields in which its Scripts could store any of their nodes.
  std::vector<FieldRef> nodeSinks;
  bool readsStrings = false;
  std::vector<const ScriptPointsTo*> scripts;
};

struct ScriptPointsTo {
  NodeId node;
  std::vector<Region*> regions{};
};

/// One iteration of the fixed-point computation.
struct PointsToSolution {
  std::deque<Region> regions;
  std::deque<ScriptPointsTo> scripts;
  std::map<FieldRef, std::vector<const Region*>> writersByField;
};

void sortAndDeduplicate(std::vector<FieldRef>& fieldRefs) { sortAndRemoveDuplicates(fieldRefs); }

/// The nodes that each SFNode or MFNode field could contain.
class FieldContents {
 public:
  struct Content {
    /// The initial nodes of the field, and then of the fields that are routed to it.
    std::vector<NodeId> nodes;
    std::vector<const Region*> writers;
    bool canChange = false;
  };

  FieldContents(const SceneGraph& graph, SceneQueries& queries, const PointsToSolution& previous)
      : graph_(graph), queries_(queries), previous_(previous) {}

  const Content& getContent(FieldRef fieldRef) {
    const auto [entry, isNew] = contents_.try_emplace(fieldRef);
    Content& content = entry->second;
    if (!isNew) return content;
    for (const FieldRef source : findSources(fieldRef, content.canChange)) {
      if (source == fieldRef || content.canChange) graph_.appendNodesIn(source, content.nodes);
      const auto writers = previous_.writersByField.find(source);
      if (writers == previous_.writersByField.end()) continue;
      content.writers.append_range(writers->second);
    }
    return content;
  }

 private:
  /// `fieldRef`, and every field whose value could propagate to it.
  std::vector<FieldRef> findSources(FieldRef fieldRef, bool& canChange) {
    std::vector<FieldRef> sources{fieldRef};
    std::set<FieldRef> visited{fieldRef};
    const auto addSource = [&](FieldRef source) {
      if (source.field != invalidField && visited.insert(source).second) sources.push_back(source);
    };
    for (std::size_t next = 0; next < sources.size();) {
      const FieldRef target = sources[next++];
      canChange |= previous_.writersByField.contains(target);
      for (const std::uint32_t index : queries_.getRoutesInto(target.node)) {
        const Route& route = graph_.routes[index];
        if (route.to != target) continue;
        canChange |= !route.isLink;
        addSource(route.from);
      }
      if (graph_.getField(target).name != "children") continue;
      for (const std::string_view editor : {"addChildren", "removeChildren"}) {
        addSource({target.node, graph_.getType(target.node).find(editor)});
      }
    }
    return sources;
  }

  const SceneGraph& graph_;
  SceneQueries& queries_;
  const PointsToSolution& previous_;
  std::map<FieldRef, Content> contents_;
};

/// Fills one Region with the transitive closure of its start nodes.
class RegionBuilder {
 public:
  RegionBuilder(const SceneGraph& graph, FieldContents& contents, const AccessPattern& pattern,
                Region& region)
      : graph_(graph), contents_(contents), pattern_(pattern), region_(region) {}

  void addNode(NodeId node) {
    if (node != invalidNode && visitedNodes_.insert(node).second) region_.nodes.push_back(node);
  }

  /// Adds every node that the Scripts of `writer` hold.
  void addNodesOfWriter(const Region* writer) {
    if (!visitedWriters_.insert(writer).second) return;
    for (const ScriptPointsTo* script : writer->scripts) {
      for (const Region* held : script->regions) {
        if (!visitedRegions_.insert(held).second) continue;
        for (const NodeId node : held->nodes) addNode(node);
      }
    }
  }

  /// The nodes added so far are accessed only as in `startUses`, and do not escape.
  void closeStartNodes(const FieldUses& startUses) {
    visitedNodes_.clear();
    visitedWriters_.clear();
    visitedRegions_.clear();
    for (const NodeId node : std::exchange(region_.nodes, {})) visitNode(node, startUses);
  }

  void finish() {
    // NOLINTNEXTLINE(modernize-loop-convert): visiting a node appends others.
    for (std::size_t next = 0; next < region_.nodes.size(); ++next) {
      visitNode(region_.nodes[next], pattern_.uses);
    }
    sortAndDeduplicate(region_.accessSet.reads);
    sortAndDeduplicate(region_.accessSet.writes);
  }

 private:
  using UsedFields = std::vector<std::pair<FieldIndex, FieldUse>>;

  const UsedFields& getUsedFields(const NodeType& type, const FieldUses& uses) {
    const auto [entry, isNew] = usedFields_.try_emplace({&type, &uses});
    for (FieldIndex index = 0; isNew && index < type.fieldCount(); ++index) {
      FieldUse use = pattern_.getUse(type.fields[index], uses);
      if (use.isRead || use.isAssigned) entry->second.emplace_back(index, std::move(use));
    }
    return entry->second;
  }

  void visitNode(NodeId node, const FieldUses& uses) {
    for (const auto& [index, use] : getUsedFields(graph_.getType(node), uses)) {
      const FieldRef fieldRef{node, index};
      const Field& field = graph_.getField(fieldRef);
      const bool holdsNodes = field.type.element == Element::Node;
      if (pattern_.couldWrite(use, field.type)) {
        region_.accessSet.writes.push_back(fieldRef);
        if (holdsNodes) region_.nodeSinks.push_back(fieldRef);
      }
      if (!use.isRead || field.access == Access::inputOnly) continue;
      region_.accessSet.reads.push_back(fieldRef);
      region_.readsStrings |= field.type.element == Element::String;
      if (holdsNodes) addElements(fieldRef, field.type.multiple ? use : anyElement);
    }
  }

  void addElements(FieldRef fieldRef, const FieldUse& use) {
    if (!use.readsAnyElement && use.literalIndices.empty()) return;
    const FieldContents::Content& content = contents_.getContent(fieldRef);
    if (use.readsAnyElement || content.canChange) {
      for (const NodeId node : content.nodes) addNode(node);
      for (const Region* writer : content.writers) addNodesOfWriter(writer);
      return;
    }
    for (const std::size_t index : use.literalIndices) {
      if (index < content.nodes.size()) addNode(content.nodes[index]);
    }
  }

  static inline const FieldUse anyElement{.readsAnyElement = true};

  const SceneGraph& graph_;
  FieldContents& contents_;
  const AccessPattern& pattern_;
  Region& region_;
  std::unordered_set<NodeId> visitedNodes_;
  std::unordered_set<const Region*> visitedWriters_;
  std::unordered_set<const Region*> visitedRegions_;
  std::map<std::pair<const NodeType*, const FieldUses*>, UsedFields> usedFields_;
};

/// Computes a PointsToSolution, given the nodes that Scripts store in fields in the previous one.
class PointsToSolver {
 public:
  PointsToSolver(const SceneGraph& graph, SceneQueries& queries, const PointsToSolution& previous)
      : graph_(graph),
        log_(*graph.creationLog),
        previous_(previous),
        contents_(graph, queries, previous) {}

  PointsToSolution solve() && {
    for (const auto& [node, entry] : log_.scripts.getEntries()) addScript(node, *entry.summary);
    for (const Region& region : solution_.regions) {
      for (const FieldRef sink : region.nodeSinks)
        solution_.writersByField[sink].push_back(&region);
    }
    return std::move(solution_);
  }

 private:
  struct RegionKey {
    const AccessPattern* pattern;
    std::vector<NodeId> startNodes;
    std::vector<const Region*> startWriters{};
    std::optional<FieldUses> closedUses{};

    bool operator<(const RegionKey& other) const {
      return std::tie(pattern, startNodes, startWriters, closedUses) <
             std::tie(other.pattern, other.startNodes, other.startWriters, other.closedUses);
    }
  };

  void addScript(NodeId node, const ScriptAccessSummary& summary) {
    const std::size_t index = solution_.scripts.size();
    ScriptPointsTo& script = solution_.scripts.emplace_back(node);
    AccessPattern adjusted = summary.pattern;
    // A string from a field could be the name of anything.
    if (index < previous_.scripts.size() &&
        std::ranges::any_of(previous_.scripts[index].regions, &Region::readsStrings)) {
      adjusted.canConstructAnyName = true;
    }
    const AccessPattern& pattern = *patterns_.insert(std::move(adjusted)).first;

    Region& own = solution_.regions.emplace_back();
    own.scripts.push_back(&script);
    script.regions.push_back(&own);
    own.accessSet.changesRows = summary.couldChangeRoots();
    const NodeType& type = graph_.getType(node);
    for (FieldIndex field = firstDeclaredField; field < type.behaviourFields; ++field) {
      addOwnField(script, field, summary, pattern);
    }
    addRegion(script, {&pattern, findSceneNodes(node, summary, pattern)});
  }

  void addOwnField(ScriptPointsTo& script, FieldIndex index, const ScriptAccessSummary& summary,
                   const AccessPattern& pattern) {
    const Field& field = graph_.getField({script.node, index});
    const bool computesNames = pattern.computedUse.isRead || pattern.computedUse.isAssigned;
    if (!summary.mentions(field.name) && !(computesNames && pattern.canConstructName(field.name))) {
      return;
    }
    Region& own = *script.regions.front();
    own.readsStrings |= field.type.element == Element::String && field.access != Access::outputOnly;
    if (field.type.element != Element::Node) return;

    const FieldContents::Content& content = contents_.getContent({script.node, index});
    RegionKey key{&pattern, content.nodes};
    for (const Region* writer : content.writers) {
      const bool isSelf = writer->scripts.size() == 1 && writer->scripts[0]->node == script.node;
      if (!isSelf || summary.usesByReceiver.contains(field.name))
        key.startWriters.push_back(writer);
    }
    if (const auto uses = summary.usesByReceiver.find(field.name);
        uses != summary.usesByReceiver.end()) {
      key.closedUses = uses->second;
    } else if (field.access != Access::inputOnly) {
      own.nodeSinks.push_back({script.node, index});
    }
    addRegion(script, std::move(key));
  }

  /// The nodes that the Script obtains other than through its fields.
  std::vector<NodeId> findSceneNodes(NodeId script, const ScriptAccessSummary& summary,
                                     const AccessPattern& pattern) const {
    std::vector<NodeId> nodes;
    const auto addRange = [&](NodeId first, std::size_t count) {
      for (NodeId node = first; node < first + count; ++node) {
        if (graph_.isReal(node)) nodes.push_back(node);
      }
    };
    if (!log_.scripts.isAnalysisEnabled() && summary.mentionsAnyName) {
      addRange(0, graph_.nodes.size());
      return nodes;
    }
    if (summary.mentions("this globalThis")) nodes.push_back(script);
    if (const auto creations = log_.creationsByScript.find(script);
        creations != log_.creationsByScript.end()) {
      for (const Creation* creation : creations->second) {
        addScopeNodes(static_cast<std::uint32_t>(creation->firstNode), nodes);
      }
    }
    const ScopeId scope = graph_.nodes[script].scope;
    const ScopeDefinition& body = *graph_.scopes[scope].body;
    const auto mayFind = [&](std::string_view name) {
      return summary.nodeNames.contains(name) ||
             (summary.computesNodeNames && pattern.canConstructName(name));
    };
    for (const std::string& name : summary.nodeNames) nodes.push_back(graph_.findNode(scope, name));
    for (std::uint32_t node = 1; summary.computesNodeNames && node < body.nodes.size(); ++node) {
      if (mayFind(body.getName(node))) nodes.push_back(graph_.findNode(scope, body.getName(node)));
    }
    const Source& source = body.document->source;
    for (const Export& exported : body.exports) {
      if (mayFind(source[exported.exportedName])) {
        nodes.push_back(graph_.findNode(scope, source[exported.localName]));
      }
    }
    if (summary.mentions("routes")) {
      addScopeNodes(graph_.scopes[scope].firstNode, nodes);
    } else if (summary.mentions("rootNodes getRootNodes")) {
      nodes.append_range(getWrittenRoots(graph_, scope));
      graph_.appendRoots(scope, nodes);
    }
    return nodes;
  }

  /// The nodes of the scope that starts at `firstNode`, and of a scene that it loads from a URL.
  void addScopeNodes(NodeId firstNode, std::vector<NodeId>& nodes) const {
    const ScopeId scope = graph_.nodes[firstNode].scope;
    const std::size_t nodeCount = graph_.scopes[scope].body->nodes.size();
    for (std::uint32_t index = 1; index < nodeCount; ++index) {
      nodes.push_back(graph_.resolveSyntaxNode(scope, index));
    }
    const NodeId root = nodeCount == 2 ? nodes.back() : invalidNode;
    if (graph_.scopes[scope].isCreated && root != invalidNode &&
        graph_.getType(root).role == Role::inlined && graph_.nodes[root].inner != invalidIndex) {
      addScopeNodes(graph_.scopes[graph_.nodes[root].inner].firstNode, nodes);
    }
  }

  void addRegion(ScriptPointsTo& script, RegionKey key) {
    if (key.startNodes.empty() && key.startWriters.empty()) return;
    const auto [entry, isNew] = regionsByKey_.try_emplace(std::move(key), nullptr);
    if (isNew) {
      const RegionKey& start = entry->first;
      entry->second = &solution_.regions.emplace_back();
      RegionBuilder builder(graph_, contents_, *start.pattern, *entry->second);
      for (const NodeId node : start.startNodes) builder.addNode(node);
      for (const Region* writer : start.startWriters) builder.addNodesOfWriter(writer);
      if (start.closedUses) builder.closeStartNodes(*start.closedUses);
      builder.finish();
    }
    Region& region = *entry->second;
    if (!region.scripts.empty() && region.scripts.back() == &script) return;
    region.scripts.push_back(&script);
    script.regions.push_back(&region);
  }

  const SceneGraph& graph_;
  const CreationLog& log_;
  const PointsToSolution& previous_;
  FieldContents contents_;
  PointsToSolution solution_;
  std::set<AccessPattern> patterns_;
  std::map<RegionKey, Region*> regionsByKey_;
};

/// What each Script passes to the next iteration. It only grows, so equality is a fixed point.
std::vector<std::size_t> measureSolution(const PointsToSolution& solution) {
  std::vector<std::size_t> sizes;
  for (const ScriptPointsTo& script : solution.scripts) {
    std::size_t nodeCount = 0;
    std::size_t sinkCount = 0;
    for (const Region* region : script.regions) {
      nodeCount += region->nodes.size();
      sinkCount += region->nodeSinks.size();
    }
    const bool readsStrings = std::ranges::any_of(script.regions, &Region::readsStrings);
    sizes.push_back((sinkCount != 0 ? sinkCount + nodeCount : 0) + (readsStrings ? 1 : 0));
  }
  return sizes;
}

std::size_t countFields(const Region* region) {
  return region->accessSet.reads.size() + region->accessSet.writes.size();
}

using AccessSetsByScript = std::map<NodeId, AccessSet>;

/// A large region of several Scripts is declared to the planner by the first of them only. That
/// one and each of the others read one another's fields, so that all of them run if any does.
AccessSetsByScript buildAccessSets(const PointsToSolution& solution) {
  constexpr std::size_t maxCopiedFieldCount = 4096;
  AccessSetsByScript accessSets;
  std::map<const Region*, std::pair<NodeId, std::shared_ptr<const AccessSet>>> declarations;
  for (const ScriptPointsTo& script : solution.scripts) {
    AccessSet& accessSet = accessSets[script.node];
    const Region* largest = std::ranges::max(script.regions, {}, countFields);
    const bool isShared =
        (largest->scripts.size() - 1) * countFields(largest) > maxCopiedFieldCount;
    if (isShared && declarations.contains(largest)) {
      const auto& [declarer, shared] = declarations[largest];
      accessSet.shared = shared;
      accessSet.reads.push_back({declarer, 0});
      accessSets[declarer].reads.push_back({script.node, 0});
    } else if (isShared) {
      declarations[largest] = {script.node, std::make_shared<AccessSet>(largest->accessSet)};
    }
    for (const Region* region : script.regions) {
      if (region == largest && accessSet.shared) continue;
      accessSet.reads.append_range(region->accessSet.reads);
      accessSet.writes.append_range(region->accessSet.writes);
      accessSet.changesRows |= region->accessSet.changesRows;
    }
  }
  for (auto& [node, accessSet] : accessSets) {
    sortAndDeduplicate(accessSet.reads);
    sortAndDeduplicate(accessSet.writes);
  }
  return accessSets;
}

AccessSetsByScript computeAllAccessSets(const SceneGraph& graph, SceneQueries& queries) {
  PointsToSolution solution;
  std::vector<std::size_t> sizes(graph.creationLog->scripts.getEntries().size());
  std::vector<std::size_t> previousSizes;
  do {
    PointsToSolution next = PointsToSolver(graph, queries, solution).solve();
    solution = std::move(next);
    previousSizes = std::exchange(sizes, measureSolution(solution));
  } while (sizes != previousSizes);
  return buildAccessSets(solution);
}

bool isAccessible(const Context& context, std::vector<FieldRef> AccessSet::* fields,
                  FieldRef fieldRef) {
  for (const AccessSet* set = context.findAccessSet(); set != nullptr; set = set->shared.get()) {
    if (std::ranges::binary_search(set->*fields, fieldRef)) return true;
  }
  return false;
}

}  // namespace

void computeAccessSet(const NodeReader& script, SceneQueries& queries, AccessSet& accessSet) {
  std::any& scratch = queries.notes("Script");
  if (!scratch.has_value()) scratch = computeAllAccessSets(script.getSceneGraph(), queries);
  accessSet = std::move(std::any_cast<AccessSetsByScript&>(scratch).at(script.getNode()));
}

bool mayRead(const Context& context, FieldRef fieldRef) {
  return isAccessible(context, &AccessSet::reads, fieldRef);
}

bool mayWrite(const Context& context, FieldRef fieldRef) {
  return isAccessible(context, &AccessSet::writes, fieldRef);
}

std::string_view findUnsimulatedSource(const SceneGraph& graph, FieldRef fieldRef) {
  const NodeType& type = graph.getType(fieldRef.node);
  const bool isComputed =
      graph.getField(fieldRef).access == Access::outputOnly || type.childFields.empty();
  return type.definition != nullptr && isComputed ? type.definition->unsimulated : "";
}

std::vector<NodeId> getWrittenRoots(const SceneGraph& graph, ScopeId scope) {
  const ScopeDefinition& body = *graph.scopes[scope].body;
  std::vector<NodeId> roots;
  for (std::uint32_t root = body.firstRoot; root != invalidIndex;
       root = body.nodes[root].nextSibling) {
    if (const NodeId node = graph.resolveSyntaxNode(scope, root); node != invalidNode)
      roots.push_back(node);
  }
  return roots;
}

}  // namespace orrery::script
