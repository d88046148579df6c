#include "script/host/field_table.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <utility>

#include "base/strings.hpp"
#include "script/analysis/access_set.hpp"
#include "script/analysis/field_names.hpp"
#include "script/host/script_instance.hpp"

namespace orrery::script {
namespace {

constexpr const char* accessSetHelp = "write the field name literally, as in node.translation";

/// Infinity is meaningful as a time, a size or a limit, but not in a vector.
bool isMeaningful(const Value& value, FieldType type) {
  return std::ranges::all_of(value.numbers(), [&](double number) {
    return std::isfinite(number) || (!std::isnan(number) && type.width() == 1);
  });
}

bool isSameValue(const Value& a, const Value& b) {
  return (a.numbers().data() == b.numbers().data() && !a.numbers().empty()) || a == b;
}

}  // namespace

FieldTable::FieldTable(ScriptInstance& script, RunState& run) : script_(&script), run_(&run) {
  const NodeId node = script.getContext().getNode();
  const NodeType& type = script.getContext().getSceneGraph().getType(node);
  slots_.reserve(type.behaviourFields - firstDeclaredField);
  for (FieldIndex field = firstDeclaredField; field < type.behaviourFields; ++field) {
    slots_.emplace_back(type.fields[field], NodeField{node, field}, Kind::own);
  }
}

std::uint32_t FieldTable::openSlot(NodeField nodeField) {
  static const Field rootNodes{.name = "rootNodes", .type = {Element::Node, true}};
  const Context& context = script_->getContext();
  if (nodeField.node == context.getNode() &&
      isDeclaredField(context.getSceneGraph().getType(context.getNode()), nodeField.field)) {
    return nodeField.field - firstDeclaredField;
  }
  const auto [entry, isNew] = otherSlots_.try_emplace(nodeField, slots_.size());
  if (!isNew) return entry->second;
  run_->engine->chargeBytes(2 * sizeof(Slot));
  if (nodeField.field == rootNodesField) {
    slots_.emplace_back(rootNodes, nodeField, Kind::rootNodes);
    return entry->second;
  }
  Slot& slot =
      slots_.emplace_back(run_->nodes.getType(nodeField.node).fields[nodeField.field], nodeField,
                          NodeStore::isDetached(nodeField.node) ? Kind::detached : Kind::other);
  if (slot.kind == Kind::other) {
    const FieldRef fieldRef = toFieldRef(nodeField);
    if (mayRead(context, fieldRef)) slot.readSlot = context.findSlot(fieldRef);
    if (mayWrite(context, fieldRef)) slot.writeSlot = context.findSlot(fieldRef);
  }
  return entry->second;
}

std::string FieldTable::describeField(const Slot& slot) const {
  if (slot.kind == Kind::own || slot.kind == Kind::rootNodes) {
    return fmt::format("'{}'", slot.field->name);
  }
  const auto [graph, node] = run_->nodes.resolve(slot.nodeField.node);
  return fmt::format("{} of {}", slot.field->name,
                     slot.kind == Kind::detached
                         ? fmt::format("a created {}", graph.getType(node).name)
                         : graph.describeNode(node));
}

Value FieldTable::readFromScene(const Slot& slot) {
  const Context& context = script_->getContext();
  const NodeStore& nodes = run_->nodes;
  if (slot.kind == Kind::own) return context.get(slot.nodeField.field);
  if (slot.kind == Kind::rootNodes || nodes.isOpen(slot.nodeField.node)) {
    return nodes.getStoredValue(slot.nodeField);
  }
  if (slot.kind == Kind::detached) {
    if (nodes.requiresSimulation(slot.nodeField)) {
      script_->reportError("script-unsupported", "reads " + describeField(slot), detachedNodesHelp);
    }
    return nodes.getStoredValue(slot.nodeField);
  }
  const FieldRef fieldRef = toFieldRef(slot.nodeField);
  if (const std::string_view source = findUnsimulatedSource(context.getSceneGraph(), fieldRef);
      !source.empty()) {
    script_->reportError("unsupported",
                         fmt::format("reads {}, which depends on {}", describeField(slot), source));
  }
  if (slot.readSlot != invalidIndex) return context.readSlot(slot.readSlot);
  script_->reportError(
      "script-reach",
      fmt::format("reads {}, which static analysis did not include in the Script's read set",
                  describeField(slot)),
      accessSetHelp);
  return context.getSceneGraph().parseInitialValue(fieldRef);
}

bool FieldTable::refresh(std::uint32_t index) {
  Slot& slot = slots_[index];
  if (slot.isChanged || std::exchange(slot.readInCall, callNumber_) == callNumber_) return false;
  Value value = readFromScene(slot);
  if (isSameValue(value, slot.value)) return false;
  slot.value = std::move(value);
  return true;
}

void FieldTable::setValue(std::uint32_t slot, Value value) {
  slots_[slot].value = std::move(value);
  markChanged(slot);
}

void FieldTable::markChanged(std::uint32_t slot) {
  if (!std::exchange(slots_[slot].isChanged, true)) run_->changedSlots.push_back(slot);
}

void FieldTable::discardChanges() {
  run_->changedSlots.clear();
  (void)run_->nodes.closeCreations(run_->isFirstFrame);
}

// Events for Scripts are queued until this returns, so nothing re-enters it.
void FieldTable::sendChanges() {
  std::vector<std::uint32_t>& changedSlots = run_->changedSlots;
  if (run_->nodes.hasOpenCreations()) {
    std::erase_if(changedSlots, [&](std::uint32_t index) {
      slots_[index].isChanged = !initializeField(slots_[index]);
      return !slots_[index].isChanged;
    });
    // Another seed or epoch can give other values than those that the scene was loaded with.
    for (auto& [nodeField, value] : run_->nodes.closeCreations(run_->isFirstFrame)) {
      const std::uint32_t slot = openSlot(nodeField);
      if (isInput(slots_[slot].access)) {
        setValue(slot, std::move(value));
      } else {
        script_->reportError("rows-change",
                             fmt::format("gives {} another value than when the scene was loaded",
                                         describeField(slots_[slot])),
                             firstFrameOptionsHelp);
      }
    }
  }
  // The content of a detached node determines whether adding it to the scene changes the rows.
  for (const std::uint32_t index : changedSlots) {
    const Slot& slot = slots_[index];
    if (slot.kind != Kind::detached) continue;
    if (findChildField(run_->nodes.getType(slot.nodeField.node), slot.nodeField.field)) {
      trackHierarchy(slot);
    } else {
      run_->nodes.storeValue(slot.nodeField, slot.value);
    }
  }
  for (const std::uint32_t index : changedSlots) sendChange(slots_[index]);
  changedSlots.clear();
}

bool FieldTable::initializeField(const Slot& slot) {
  NodeStore& nodes = run_->nodes;
  const Field& field = *slot.field;
  if (slot.kind == Kind::rootNodes || !nodes.isOpen(slot.nodeField.node)) return false;
  const NodeType& type = nodes.getType(slot.nodeField.node);
  if (const auto childField = findChildField(type, slot.nodeField.field);
      childField && isChildrenEditor(field)) {
    const NodeField children{slot.nodeField.node, *childField};
    nodes.setInitialValue(children,
                          editChildren(nodes.getStoredValue(children), field, slot.value));
    return true;
  }
  // A startTime in a file can be a date that an editor saved, but one from a Script is meant.
  const bool isTimestamp = field.type.element == Element::Time && field.name.ends_with("Time") &&
                           field.access == Access::inputOutput;
  if (field.access == Access::inputOnly || field.access == Access::outputOnly || isTimestamp ||
      !isMeaningful(slot.value, field.type)) {
    return false;
  }
  nodes.setInitialValue(slot.nodeField, slot.value);
  return true;
}

void FieldTable::sendChange(Slot& slot) {
  Context& context = script_->getContext();
  slot.isChanged = false;
  const bool isAddressed = std::exchange(slot.isAddressed, false) && isInput(slot.access);
  if (slot.kind == Kind::other) return sendToOtherNode(slot);
  if (slot.kind == Kind::rootNodes) return trackHierarchy(slot);
  if (slot.kind == Kind::detached) return;
  if (!isAddressed && !isOutput(slot.access))
    return context.store(slot.nodeField.field, slot.value);
  if (!isMeaningful(slot.value, slot.type) &&
      (isAddressed || context.hasListeners(slot.nodeField.field))) {
    return reportNonFiniteValue(slot);
  }
  if (isAddressed) {
    context.write(toFieldRef(slot.nodeField), slot.value);
  } else {
    context.send(slot.nodeField.field, slot.value);
  }
}

void FieldTable::sendToOtherNode(const Slot& slot) {
  Context& context = script_->getContext();
  const FieldRef fieldRef = toFieldRef(slot.nodeField);
  if (!isMeaningful(slot.value, slot.type) && context.affectsOutput(fieldRef)) {
    return reportNonFiniteValue(slot);
  }
  if (slot.writeSlot == invalidIndex) {
    return script_->reportError(
        "script-reach",
        fmt::format("writes {}, which static analysis did not include in the Script's write set",
                    describeField(slot)),
        accessSetHelp);
  }
  context.writeSlot(slot.writeSlot, slot.value);
  // A grouping node outside the hierarchy may not run, but can be added to the hierarchy later.
  if (slot.type.element == Element::Node && !context.getSceneGraph().inHierarchy[fieldRef.node] &&
      findChildField(context.getSceneGraph().getType(fieldRef.node), fieldRef.field)) {
    trackHierarchy(slot);
  }
}

void FieldTable::trackHierarchy(const Slot& slot) {
  run_->hierarchy.applyEvent(slot.nodeField, slot.value);
  if (run_->isFirstFrame || run_->hierarchy.keepsRows(slot.nodeField, slot.value)) return;
  script_->reportError("rows-change",
                       fmt::format("changes {} at t = {} s, which would add, remove or move rows",
                                   describeField(slot), script_->getContext().getTickTime().time),
                       fixedRowsHelp);
}

void FieldTable::reportNonFiniteValue(const Slot& slot) {
  script_->reportError("script-value",
                       fmt::format("sets {} to {}", describeField(slot),
                                   truncateText(toString(slot.value, slot.type))),
                       "look for a division by zero, or for an uninitialized variable");
}

}  // namespace orrery::script
