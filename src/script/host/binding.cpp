#include "script/host/binding.hpp"

#include <vector>

#include "script/host/script_instance.hpp"

namespace orrery::script {

const Binding& getBinding() {
  static const std::vector<HostFunction> functions = [] {
    std::vector<HostFunction> all;
    for (const auto group : {getFieldFunctions(), getMathFunctions(), getSceneFunctions()}) {
      all.append_range(group);
    }
    return all;
  }();
  static const Binding binding{getBindingSource(), functions};
  return binding;
}

NodeReference getNodeArgument(const ScriptInstance& script, const HostCall& call,
                              std::size_t index) {
  const NodeStore& nodes = script.getRunState().nodes;
  if (!nodes.isNode(call.getNumber(index))) throw HostError("expected a node");
  return toNodeReference(call.getNumber(index));
}

NodeReference getScopeArgument(const ScriptInstance& script, const HostCall& call,
                               std::size_t index) {
  const NodeStore& nodes = script.getRunState().nodes;
  if (!nodes.isInRange(call.getNumber(index))) throw HostError("expected a scene");
  const ResolvedNode resolved = nodes.resolve(toNodeReference(call.getNumber(index)));
  return nodes.toReference(resolved.graph.scopes[resolved.getScope()].firstNode);
}

}  // namespace orrery::script
