// Keeps docs/nodes.md equal to the node tables.
#include <fmt/format.h>

#include <cstdlib>
#include <fstream>
#include <map>
#include <sstream>

#include "nodes/catalog.hpp"
#include "support/scenes.hpp"

namespace orrery::test {
namespace {

constexpr std::string_view nodeListIntroduction = R"(# Nodes

orrery recognises every node and field of X3D 4.0. This page is generated from its tables by
`ORRERY_UPDATE_DOCS=1 build/tests/nodes_tests`. [behaviour.md](behaviour.md) has the rules.

## Simulated nodes

- **Row**: each instance has a row in a dump.
- **Blocks**: its chains can be computed many frames at a time, outside the event cascade.
- **Not simulated**: an error if it could change a dumped value, and otherwise ignored.

| Component | Node | Row | Blocks | Not simulated |
|---|---|---|---|---|
)";

void appendListItem(std::string& list, std::string_view item) {
  list.append(list.empty() ? "" : ", ").append(item);
}

std::string describeUnsimulatedPart(const NodeType& type) {
  if (type.definition != nullptr && !type.definition->unsimulated.empty()) {
    return std::string(type.definition->unsimulated);
  }
  std::string outputs;
  for (std::size_t field = type.behaviourFields; field < type.fields.size(); ++field) {
    if (type.fields[field].access != Access::outputOnly) continue;
    appendListItem(outputs, fmt::format("`{}`", type.fields[field].name));
  }
  return outputs;
}

std::string formatNodeListPage() {
  std::map<std::string_view, std::string> simulated;
  std::map<std::string_view, std::string> passive;
  std::string unsimulated;
  for (const std::string_view name : listNodeTypeNames()) {
    const NodeType& type = *findNodeType(name);
    const NodeDefinition* definition = type.definition;
    const std::string missingFeatures = describeUnsimulatedPart(type);
    if (definition != nullptr && (definition->make != nullptr || type.role != Role::none)) {
      const bool isLiftable =
          definition->curve != nullptr || definition->kind == NodeKind::timer || type.isModifier();
      simulated[type.component] +=
          fmt::format("| {} | {} | {} | {} | {} |\n", type.component, name,
                      type.isRow() ? "yes" : "", isLiftable ? "yes" : "", missingFeatures);
    } else if (!missingFeatures.empty()) {
      unsimulated += fmt::format("| {} | {} |\n", name, missingFeatures);
    } else {
      appendListItem(passive[type.component], name);
    }
  }

  std::string page(nodeListIntroduction);
  for (const auto& [component, rows] : simulated) page += rows;
  page +=
      "\n## Nodes that are not simulated\n\n| Node | What is missing |\n|---|---|\n" + unsimulated;
  page += "\n## Nodes that only store data\n\nTheir fields store events and forward them.\n\n";
  page += "| Component | Nodes |\n|---|---|\n";
  for (const auto& [component, names] : passive)
    page += fmt::format("| {} | {} |\n", component, names);
  return page;
}

}  // namespace

TEST_CASE("docs/nodes.md lists the nodes exactly as the node tables define them") {
  const auto path = getProjectPath("docs/nodes.md");
  if (std::getenv("ORRERY_UPDATE_DOCS") != nullptr) std::ofstream(path) << formatNodeListPage();
  std::ostringstream stored;
  stored << std::ifstream(path).rdbuf();
  const bool isCurrent = stored.str() == formatNodeListPage();
  INFO("regenerate it with: ORRERY_UPDATE_DOCS=1 build/tests/nodes_tests");
  CHECK(isCurrent);
}

}  // namespace orrery::test
