#include "runtime/plan/field_bindings.hpp"

#include <algorithm>
#include <set>

namespace orrery {
namespace {

/// Adds the TimerStarts of a request to a source of initial values.
class TimerAwareFieldSource final : public FieldSource {
 public:
  TimerAwareFieldSource(FieldSource& fields, const TimerStartTable& timerStarts)
      : fields_(&fields), timerStarts_(&timerStarts) {}

  [[nodiscard]] Value getValue(FieldRef fieldRef) override { return fields_->getValue(fieldRef); }
  [[nodiscard]] TimerStart getTimerStart(NodeId timer) const override {
    return timerStarts_->get(timer);
  }
  void report(NodeId node, Diagnostic diagnostic) override {
    fields_->report(node, std::move(diagnostic));
  }

 private:
  FieldSource* fields_;
  const TimerStartTable* timerStarts_;
};

}  // namespace

FieldBinding FieldBindingTable::bind(FieldRef fieldRef) {
  EventOrigin origin = dependencies_->getOrigin(fieldRef);
  if (allowsLifting_ && origin.isMixed()) {
    if (const std::optional<FieldBinding> binding = liftDirectWrite(fieldRef)) return *binding;
    origin = findActiveOrigin(fieldRef);
  }
  if (!origin.exists()) return {};
  const auto chain = origin.isMixed() ? std::nullopt : findCurveChain(origin.output);
  if (chain && chain->length != 0) {
    return {FieldBinding::Kind::lifted, getClockIndex(chain->timer), chain->length, chain->curves};
  }
  record(fieldRef);
  return {FieldBinding::Kind::recorded};
}

bool FieldBindingTable::isWrittenDirectly(FieldRef fieldRef) const {
  return std::ranges::contains(dependencies_->getDirectWritesTo(fieldRef.node), fieldRef,
                               &DirectWrite::target);
}

bool FieldBindingTable::hasConstantInputs(NodeId node, FieldIndex firstField) const {
  const SceneGraph& graph = dependencies_->getSceneGraph();
  const auto isInRange = [&](FieldRef target) {
    return target.field >= firstField && dependencies_->isBehaviourField(target);
  };
  for (const std::uint32_t route : dependencies_->getRoutesTo(node)) {
    if (isInRange(graph.routes[route].to) && dependencies_->getRouteOrigin(route).exists()) {
      return false;
    }
  }
  if (std::ranges::any_of(dependencies_->getDirectWritesTo(node), isInRange,
                          &DirectWrite::target)) {
    return false;
  }
  const AccessSet* accessSet = dependencies_->findAccessSet(node);
  return accessSet == nullptr || std::ranges::none_of(accessSet->reads, [&](FieldRef source) {
           return dependencies_->getOrigin(source).exists();
         });
}

std::optional<FieldBindingTable::InterpolatorChain> FieldBindingTable::findInterpolatorChain(
    FieldRef output) const {
  InterpolatorChain chain;
  while (output.node != invalidNode) {
    const NodeDefinition& definition =
        *dependencies_->getSceneGraph().getType(output.node).definition;
    if (output.field == definition.fractionField) {
      chain.timer = output.node;
      return isWrittenDirectly(output) ? std::nullopt : std::optional(chain);
    }
    if (chain.length == CurveChain::maxLength || definition.curve == nullptr ||
        output.field != valueOutput || !hasConstantInputs(output.node, valueOutput)) {
      break;
    }
    chain.interpolators[chain.length++] = output.node;
    output = dependencies_->getOrigin({output.node, fractionInput}).output;
  }
  return std::nullopt;
}

std::optional<CurveChain> FieldBindingTable::findCurveChain(FieldRef output) {
  const auto nodes = allowsLifting_ ? findInterpolatorChain(output) : std::nullopt;
  if (!nodes) return std::nullopt;
  CurveChain chain{nodes->timer, nodes->length};
  for (std::size_t index = 0; index < chain.length; ++index) {
    chain.curves[index] = &getCurve(nodes->interpolators[index]);
    if (chain.curves[index]->kind() == Curve::Kind::empty) return std::nullopt;
  }
  return chain;
}

/// Whether `output` depends only on a timer that is inactive and that no event can start.
bool FieldBindingTable::isDormant(FieldRef output) const {
  const std::optional<InterpolatorChain> chain = findInterpolatorChain(output);
  if (!chain || dependencies_->receivesEvents(chain->timer)) return false;
  return !dependencies_->getAnalysis()
              .getTimerDescription(chain->timer)
              .computeSchedule(timerStarts_->getEpoch(), timerStarts_->get(chain->timer))
              .isScheduled;
}

/// The origin of `fieldRef` without dormant sources, such as the unselected clips of a character.
EventOrigin FieldBindingTable::findActiveOrigin(FieldRef fieldRef) const {
  const SceneGraph& graph = dependencies_->getSceneGraph();
  EventOrigin activeOrigin;
  std::set<FieldRef> visited{fieldRef};
  for (std::vector<FieldRef> pending{fieldRef}; !pending.empty() && !activeOrigin.isMixed();) {
    const FieldRef target = pending.back();
    pending.pop_back();
    if (isWrittenDirectly(target)) return EventOrigin::makeMixed();
    for (const std::uint32_t route : dependencies_->getRoutesTo(target.node)) {
      if (graph.routes[route].to != target) continue;
      const EventOrigin origin = dependencies_->getRouteOrigin(route);
      if (origin.isMixed()) {
        const FieldRef source = graph.routes[route].from;
        if (visited.insert(source).second) pending.push_back(source);
      } else if (origin.exists() && !isDormant(origin.output)) {
        activeOrigin.merge(origin);
      }
    }
  }
  return activeOrigin;
}

std::uint32_t FieldBindingTable::getClockIndex(NodeId timer) {
  indexByNode_.resize(dependencies_->getSceneGraph().nodes.size(), invalidIndex);
  if (indexByNode_[timer] == invalidIndex) {
    indexByNode_[timer] = static_cast<std::uint32_t>(clocks_.size());
    clocks_.push_back(timer);
  }
  return indexByNode_[timer];
}

/// The first instance of a node of an Inline or a PROTO, if all instances have the same values.
NodeId FieldBindingTable::findCanonicalInstance(NodeId node) {
  const SceneGraph& graph = dependencies_->getSceneGraph();
  if (graph.nodes[node].scope == 0) return node;
  for (FieldIndex field = 0; field < graph.getType(node).behaviourFields; ++field) {
    const bool containsNodes = graph.getField({node, field}).type.element == Element::Node;
    if (containsNodes || graph.findValueLink({node, field}) ||
        graph.assignedValues.contains({node, field}) || graph.overrides.contains({node, field}))
      return node;
  }
  return canonicalInstances_.try_emplace(&graph.getSyntax(node), node).first->second;
}

const Curve& FieldBindingTable::getCurve(NodeId interpolator) {
  const SceneGraph& graph = dependencies_->getSceneGraph();
  const NodeId node = findCanonicalInstance(interpolator);
  indexByNode_.resize(graph.nodes.size(), invalidIndex);
  if (indexByNode_[node] == invalidIndex) {
    curves_.emplace_back(graph.getType(node).definition->curve({graph, node, *fields_}),
                         curveMemory_);
    indexByNode_[node] = static_cast<std::uint32_t>(curves_.size() - 1);
    return curves_.back();
  }
  return curves_[indexByNode_[node]];
}

/// The only behaviour that writes a field at which no route ends; otherwise `invalidNode`.
NodeId FieldBindingTable::findSoleWriter(FieldRef fieldRef) const {
  for (const std::uint32_t route : dependencies_->getRoutesTo(fieldRef.node)) {
    if (dependencies_->getSceneGraph().routes[route].to == fieldRef) return invalidNode;
  }
  std::optional<NodeId> writer;
  for (const DirectWrite& write : dependencies_->getDirectWritesTo(fieldRef.node)) {
    if (write.target != fieldRef) continue;
    if (writer && writer != write.writer) return invalidNode;
    writer = write.writer;
  }
  return writer.value_or(invalidNode);
}

std::optional<FieldBinding> FieldBindingTable::liftDirectWrite(FieldRef fieldRef) {
  const SceneGraph& graph = dependencies_->getSceneGraph();
  const NodeId writer = findSoleWriter(fieldRef);
  if (writer == invalidNode || graph.getType(writer).definition->drives == nullptr) {
    return std::nullopt;
  }
  const auto [entry, isNew] = curveBindings_.try_emplace(writer);
  std::optional<std::vector<CurveBinding>>& bindings = entry->second;
  if (isNew && hasConstantInputs(writer, 0)) {
    TimerAwareFieldSource fields(*fields_, *timerStarts_);
    bindings = graph.getType(writer).definition->drives({graph, writer, fields});
    std::ranges::stable_sort(*bindings, {}, &CurveBinding::target);
  }
  if (!bindings) return std::nullopt;
  const auto matches = std::ranges::equal_range(*bindings, fieldRef, {}, &CurveBinding::target);
  if (matches.empty()) return FieldBinding{};
  if (matches.size() > 1) return std::nullopt;
  const CurveBinding& match = matches.front();
  return FieldBinding{FieldBinding::Kind::lifted, getClockIndex(match.clock), 1, {&match.curve}};
}

}  // namespace orrery
