#include "script/host/node_store.hpp"

#include <cmath>
#include <iterator>

#include "script/analysis/access_set.hpp"

namespace orrery::script {
namespace {

/// The entry of `creations` whose range contains `node`, or null.
template <class Creations>
auto* findOpenCreation(Creations& creations, NodeReference node) {
  const auto next = creations.upper_bound(node);
  auto* open = next == creations.begin() ? nullptr : &std::prev(next)->second;
  return open != nullptr && node < open->current.firstNode + open->current.nodeCount ? open
                                                                                     : nullptr;
}

std::pair<std::uint32_t, FieldIndex> makeAssignmentKey(const Creation& creation, NodeField target) {
  return {static_cast<std::uint32_t>(target.node - creation.firstNode), target.field};
}

}  // namespace

bool NodeStore::isInRange(double number) const {
  const auto linkedCount = static_cast<double>(graph_->nodes.size());
  const double detachedIndex = number - static_cast<double>(firstDetachedNode);
  return number == std::floor(number) &&
         ((number >= 0 && number < linkedCount) ||
          (linker_ && detachedIndex >= linkedCount &&
           detachedIndex < static_cast<double>(linker_->getGraph().nodes.size())));
}

bool NodeStore::isNode(double number) const {
  if (!isInRange(number)) return false;
  const auto [graph, node] = resolve(toNodeReference(number));
  return graph.isReal(node);
}

ResolvedNode NodeStore::resolve(NodeReference reference) const {
  return {isDetached(reference) ? linker_->getGraph() : *graph_,
          static_cast<std::uint32_t>(reference % firstDetachedNode)};
}

const NodeType& NodeStore::getType(NodeReference node) const {
  const ResolvedNode resolved = resolve(node);
  return resolved.graph.getType(resolved.node);
}

NodeReference NodeStore::toReference(NodeId node) const {
  if (node == invalidNode) return nullNode;
  return node < graph_->nodes.size() ? NodeReference{node} : firstDetachedNode + node;
}

Value NodeStore::toReferences(std::span<const NodeId> nodes) const {
  std::vector<double> references;
  references.reserve(nodes.size());
  for (const NodeId node : nodes) references.push_back(static_cast<double>(toReference(node)));
  return Value(std::move(references));
}

const Creation& NodeStore::create(NodeId creator, std::string text, bool isFirstFrame) {
  const CreationLog& log = *graph_->creationLog;
  OpenCreation open{{.creator = creator, .text = std::move(text)}};
  std::size_t& ordinal = creationCounts_[creator];
  const auto logged = log.creationsByScript.find(creator);
  if (isFirstFrame && logged != log.creationsByScript.end() && ordinal < logged->second.size() &&
      logged->second[ordinal]->text == open.current.text) {
    open.logged = logged->second[ordinal];
    open.current.firstNode = open.logged->firstNode;
    open.current.nodeCount = open.logged->nodeCount;
  } else {
    if (!linker_) linker_ = log.makeFragmentLinker();
    const auto firstNode = static_cast<std::uint32_t>(linker_->getGraph().nodes.size());
    linker_->addFragment(creator, open.current.text);
    open.current.firstNode = toReference(firstNode);
    open.current.nodeCount =
        static_cast<std::uint32_t>(linker_->getGraph().nodes.size() - firstNode);
  }
  ++ordinal;
  openOrder_.push_back(open.current.firstNode);
  return openCreations_.emplace(openOrder_.back(), std::move(open)).first->second.current;
}

bool NodeStore::isOpen(NodeReference node) const {
  return findOpenCreation(openCreations_, node) != nullptr;
}

void NodeStore::setNodeName(NodeReference node, const std::string& name) {
  OpenCreation* open = findOpenCreation(openCreations_, node);
  if (open != nullptr && node == open->current.firstNode + 1 &&
      open->current.text.ends_with(emptyElementSuffix)) {
    open->current.nodeName = name;
  }
}

std::vector<std::pair<NodeField, Value>> NodeStore::closeCreations(bool isFirstFrame) {
  std::vector<std::pair<NodeField, Value>> differences;
  for (const NodeReference firstNode : std::exchange(openOrder_, {})) {
    auto& [current, logged] = openCreations_.at(firstNode);
    if (logged != nullptr) {
      for (const auto& [key, assignment] : logged->assignments) {
        if (current.assignments.contains(key)) continue;
        differences.emplace_back(NodeField{firstNode + key.first, key.second}, assignment.written);
      }
      for (const auto& [key, assignment] : current.assignments) {
        const auto linked = logged->assignments.find(key);
        if (linked != logged->assignments.end() && linked->second == assignment) continue;
        differences.emplace_back(NodeField{firstNode + key.first, key.second}, assignment.assigned);
      }
    }
    if (isFirstFrame && graph_->creationLog->recording != nullptr) {
      creations_.push_back(std::move(current));
    }
  }
  openCreations_.clear();
  return differences;
}

Value NodeStore::getWrittenValue(NodeField nodeField) const {
  const ResolvedNode resolved = resolve(nodeField.node);
  if (nodeField.field == rootNodesField) {
    return toReferences(getWrittenRoots(resolved.graph, resolved.getScope()));
  }
  if (const OpenCreation* open = findOpenCreation(openCreations_, nodeField.node);
      open != nullptr && open->logged != nullptr) {
    const auto& assignments = open->logged->assignments;
    const auto assignment = assignments.find(makeAssignmentKey(*open->logged, nodeField));
    if (assignment != assignments.end()) return assignment->second.written;
  }
  const FieldRef fieldRef{resolved.node, nodeField.field};
  Value value = resolved.graph.parseInitialValue(fieldRef);
  if (resolved.graph.getField(fieldRef).type.element != Element::Node) return value;
  std::vector<NodeId> nodes;
  for (const double node : value.numbers()) nodes.emplace_back(static_cast<std::uint32_t>(node));
  return toReferences(nodes);
}

Value NodeStore::getStoredValue(NodeField nodeField) const {
  const auto stored = values_.find(nodeField);
  return stored != values_.end() ? stored->second : getWrittenValue(nodeField);
}

void NodeStore::storeValue(NodeField nodeField, const Value& value) { values_[nodeField] = value; }

void NodeStore::setInitialValue(NodeField nodeField, const Value& value) {
  Creation& creation = findOpenCreation(openCreations_, nodeField.node)->current;
  const bool holdsNodes =
      getType(nodeField.node).fields[nodeField.field].type.element == Element::Node;
  creation.assignments[makeAssignmentKey(creation, nodeField)] = {getWrittenValue(nodeField), value,
                                                                  holdsNodes};
  storeValue(nodeField, value);
}

bool NodeStore::requiresSimulation(NodeField nodeField) const {
  const auto [graph, node] = resolve(nodeField.node);
  const NodeType& type = graph.getType(node);
  const Access access = type.fields[nodeField.field].access;
  if (access == Access::initializeOnly) return false;
  const ScopeDefinition& body = graph.getScopeDefinition(node);
  if (routeTargets_.contains(nodeField.node) || !body.routes.empty() ||
      !body.declarations.empty() || type.isPrototype || type.isUnknown) {
    return true;
  }
  // No external event can address a detached node, so its pointing sensors are silent.
  return access == Access::outputOnly && type.definition != nullptr && type.childFields.empty() &&
         !isPointingSensor(getNodeKind(type));
}

}  // namespace orrery::script
