#include <fmt/format.h>

#include <bit>
#include <unordered_set>

#include "base/strings.hpp"
#include "tools/compare/hashing.hpp"
#include "tools/compare/motion_analysis.hpp"

namespace orrery {

std::uint64_t MotionAnalysis::computeFingerprint(const Reach& reach) const {
  std::vector<NodeId> pending;
  pending.reserve(reach.vertices.size());
  for (const Vertex vertex : reach.vertices) pending.push_back(influence_.getField(vertex).node);
  std::unordered_set<NodeId> visited{invalidNode};
  std::uint64_t fingerprint = 0;
  while (!pending.empty()) {
    const NodeId node = pending.back();
    pending.pop_back();
    if (!visited.insert(node).second) continue;
    const NodeType& type = graph_.getType(node);
    std::uint64_t hash = hashText(graph_.describeNode(node));
    for (FieldIndex field = 0; field < type.fieldCount(); ++field) {
      if (type.fields[field].type.element == Element::Node) {
        const std::size_t previousSize = pending.size();
        graph_.appendNodesIn({node, field}, pending);
        hash += hashText(type.fields[field].name) * (pending.size() - previousSize);
        continue;
      }
      // Defaults are skipped, so that fields which a later version adds do not change the hash.
      const Value value = graph_.parseInitialValue({node, field});
      if (value == type.fields[field].defaultValue) continue;
      std::uint64_t valueHash = hashText(type.fields[field].name);
      for (const double number : value.numbers()) {
        valueHash = mixBits(valueHash ^ std::bit_cast<std::uint64_t>(number));
      }
      for (const std::string& text : value.strings()) {
        for (const std::string_view word : split(text)) valueHash = hashText(word, valueHash);
      }
      hash += valueHash;
    }
    for (const std::uint32_t index : side_.getDependencies().getRoutesFrom(node)) {
      const Route& route = graph_.routes[index];
      hash +=
          hashText(fmt::format("{} {} {}", graph_.getField(route.from).name,
                               graph_.describeNode(route.to.node), graph_.getField(route.to).name));
    }
    // A sum does not depend on the order of the nodes.
    fingerprint += mixBits(hash);
  }
  return fingerprint;
}

}  // namespace orrery
