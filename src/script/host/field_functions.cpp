// The host functions for field values, nodes and the Script's environment.
#include <algorithm>
#include <array>
#include <string>
#include <vector>

#include "script/analysis/field_names.hpp"
#include "script/host/binding.hpp"
#include "script/host/budget.hpp"
#include "script/host/script_instance.hpp"

namespace orrery::script {
namespace {

std::uint32_t getIndexArgument(const HostCall& call, std::size_t argument, std::size_t count) {
  const double index = call.getNumber(argument);
  if (index >= 0 && index < static_cast<double>(count)) return static_cast<std::uint32_t>(index);
  throw HostError("an index is out of range");
}

std::uint32_t getSlotArgument(ScriptInstance& script, const HostCall& call) {
  return getIndexArgument(call, 0, script.getFields().getSlotCount());
}

void returnValue(const HostCall& call, const Value& value, FieldType type) {
  constexpr std::size_t maxCopiedCount = 64;
  if (type.element == Element::String) return call.returnStrings(value.strings());
  if (value.numbers().size() <= maxCopiedCount) return call.returnNumbers(value.numbers());
  call.returnSharedNumbers(value);
}

void validateValue(const ScriptInstance& script, const Value& value, FieldType type) {
  const std::size_t count = value.numbers().size();
  const auto isNodeOrNull = [&](double number) {
    return script.getRunState().nodes.isNode(number) || (type.multiple && number == nullNode);
  };
  const bool isValid = type.element == Element::String ? count == 0
                       : type.element == Element::Node
                           ? std::ranges::all_of(value.numbers(), isNodeOrNull)
                       : type.element == Element::Image ? true
                       : type.multiple                  ? count % type.width() == 0
                                                        : count == type.width();
  if (!isValid) throw HostError("expected an " + type.name());
}

// Slots

void openSlot(ScriptInstance& script, const HostCall& call) {
  const NodeReference node = getNodeArgument(script, call, 0);
  const std::size_t fieldCount = script.getRunState().nodes.getType(node).fields.size();
  const auto field = static_cast<FieldIndex>(getIndexArgument(call, 1, fieldCount));
  call.returnNumber(script.getFields().openSlot({node, field}));
}

void openRootSlot(ScriptInstance& script, const HostCall& call) {
  call.returnNumber(
      script.getFields().openSlot({getScopeArgument(script, call, 0), rootNodesField}));
}

void refreshSlot(ScriptInstance& script, const HostCall& call) {
  call.returnNumber(script.getFields().refresh(getSlotArgument(script, call)) ? 1 : 0);
}

/// Returns undefined if the value has no number at the index.
void readNumber(ScriptInstance& script, const HostCall& call) {
  const std::uint32_t slot = getSlotArgument(script, call);
  script.getFields().refresh(slot);
  const std::span<const double> numbers = script.getFields().getValue(slot).numbers();
  if (const std::uint32_t index = getIndexArgument(call, 1, 4); index < numbers.size()) {
    call.returnNumber(numbers[index]);
  }
}

void readValue(ScriptInstance& script, const HostCall& call) {
  FieldTable& fields = script.getFields();
  const std::uint32_t slot = getSlotArgument(script, call);
  fields.refresh(slot);
  script.getEngine().chargeSteps(fields.getValue(slot).strings().size());
  returnValue(call, fields.getValue(slot), fields.getType(slot));
}

void readEvent(ScriptInstance& script, const HostCall& call) {
  returnValue(call, script.getEventValue(),
              script.getFields().getType(getSlotArgument(script, call)));
}

/// For a number or a vector.
void writeNumbers(ScriptInstance& script, const HostCall& call) {
  const std::uint32_t slot = getSlotArgument(script, call);
  const FieldType type = script.getFields().getType(slot);
  const std::size_t width = type.width();
  if (type.multiple || type.element >= Element::Matrix3f || type.element == Element::String) {
    throw HostError("expected an " + type.name());
  }
  std::array<double, 4> numbers{};
  for (std::size_t index = 0; index < width; ++index) numbers[index] = call.getNumber(index + 1);
  script.getFields().setValue(slot, Value(numbers, width));
}

void writeValue(ScriptInstance& script, const HostCall& call) {
  const std::uint32_t slot = getSlotArgument(script, call);
  Value value = call.getValue(1);
  validateValue(script, value, script.getFields().getType(slot));
  script.getEngine().chargeSteps(budget::stepsPerHostCall);
  script.getFields().setValue(slot, std::move(value));
}

void markEdited(ScriptInstance& script, const HostCall& call) {
  script.getFields().markChanged(getSlotArgument(script, call));
  script.markEdited();
}

void markAddressed(ScriptInstance& script, const HostCall& call) {
  script.getFields().markAddressed(getSlotArgument(script, call));
}

void formatValue(ScriptInstance& script, const HostCall& call) {
  const Value value = call.getValue(1);
  script.getEngine().chargeSteps(budget::stepsPerHostCall * (1 + value.numbers().size()));
  call.returnString(toString(value, FieldType::named(call.getString(0)).value_or(FieldType{})));
}

// Nodes

/// Returns the name, the synonym, the type and the access type of each field.
void returnFields(const HostCall& call, std::span<const Field> fields) {
  std::vector<std::string> strings;
  for (const Field& field : fields) {
    strings.emplace_back(field.name);
    strings.emplace_back(field.synonym);
    strings.push_back(field.type.name());
    strings.emplace_back(toString(field.access));
  }
  call.returnStrings(strings);
}

void listFields(ScriptInstance& script, const HostCall& call) {
  returnFields(call, script.getRunState().nodes.getType(getNodeArgument(script, call, 0)).fields);
}

void listDeclaredFields(ScriptInstance& script, const HostCall& call) {
  const NodeType& type = script.getContext().getSceneGraph().getType(script.getContext().getNode());
  returnFields(call,
               std::span(type.fields).first(type.behaviourFields).subspan(firstDeclaredField));
}

void listTemplateConstants(ScriptInstance& script, const HostCall& call) {
  const Context& context = script.getContext();
  const auto& entry =
      context.getSceneGraph().creationLog->scripts.getEntries().at(context.getNode());
  if (entry.sharedTemplate) call.returnStrings(entry.sharedTemplate->constants);
}

void getTypeNumber(ScriptInstance& script, const HostCall& call) {
  RunState& run = script.getRunState();
  const NodeType* type = &run.nodes.getType(getNodeArgument(script, call, 0));
  call.returnNumber(
      static_cast<double>(run.typeNumbers.try_emplace(type, run.typeNumbers.size()).first->second));
}

void getNodeTypeName(ScriptInstance& script, const HostCall& call) {
  call.returnString(script.getRunState().nodes.getType(getNodeArgument(script, call, 0)).name);
}

void getNodeName(ScriptInstance& script, const HostCall& call) {
  const auto [graph, node] = script.getRunState().nodes.resolve(getNodeArgument(script, call, 0));
  call.returnString(graph.getName(node));
}

void isNodeTypeName(ScriptInstance& script, const HostCall& call) {
  call.returnNumber(script.findNodeType(call.getString(0)) != nullptr ? 1 : 0);
}

// The environment

void printLine(ScriptInstance& script, const HostCall& call) {
  std::string text = call.getString(0);
  if (!text.ends_with('\n')) text += '\n';
  script.getEngine().chargeSteps(budget::stepsPerMessage + text.size());
  script.getContext().print(text);
}

constexpr auto fieldFunctions = std::to_array<HostFunction>({
    {"openSlot", openSlot},
    {"openRootSlot", openRootSlot},
    {"refreshSlot", refreshSlot},
    {"readNumber", readNumber},
    {"readValue", readValue},
    {"readEvent", readEvent},
    {"writeNumbers", writeNumbers},
    {"writeValue", writeValue},
    {"markEdited", markEdited},
    {"markAddressed", markAddressed},
    {"formatValue", formatValue},
    {"listFields", listFields},
    {"listDeclaredFields", listDeclaredFields},
    {"listTemplateConstants", listTemplateConstants},
    {"getTypeNumber", getTypeNumber},
    {"getNodeTypeName", getNodeTypeName},
    {"getNodeName", getNodeName},
    {"isNodeTypeName", isNodeTypeName},
    {"printLine", printLine},
    {"generateRandomNumber",
     [](ScriptInstance& script, const HostCall& call) {
       call.returnNumber(script.generateRandomNumber());
     }},
    {"getTime",
     [](ScriptInstance& script, const HostCall& call) {
       call.returnNumber(script.getContext().getTickTime().getX3dTime());
     }},
    {"getFrameRate",
     [](ScriptInstance& script, const HostCall& call) {
       call.returnNumber(1 / script.getContext().getTickTime().frameLength);
     }},
    {"getVersion",
     [](ScriptInstance&, const HostCall& call) { call.returnString(ORRERY_VERSION); }},
});

}  // namespace

std::span<const HostFunction> getFieldFunctions() { return fieldFunctions; }

}  // namespace orrery::script
