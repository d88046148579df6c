// The host functions behind X3DScene and the Browser: names, routes, and the creation of nodes.
#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <nlohmann/json.hpp>

#include "base/escape.hpp"
#include "base/strings.hpp"
#include "io/url.hpp"
#include "scene/parse_value.hpp"
#include "script/analysis/access_set.hpp"
#include "script/host/binding.hpp"
#include "script/host/budget.hpp"
#include "script/host/script_instance.hpp"

namespace orrery::script {
namespace {

ResolvedNode resolveScopeArgument(const ScriptInstance& script, const HostCall& call) {
  return script.getRunState().nodes.resolve(getScopeArgument(script, call, 0));
}

void returnReference(const HostCall& call, NodeReference reference) {
  call.returnNumber(static_cast<double>(reference));
}

void returnJson(const ScriptInstance& script, const HostCall& call, const nlohmann::json& json) {
  const std::string text = json.dump(-1, ' ', false, nlohmann::json::error_handler_t::replace);
  script.getEngine().chargeSteps(budget::stepsPerMessage + text.size());
  call.returnString(text);
}

// Descriptions

void describeScene(ScriptInstance& script, const HostCall& call) {
  const auto [graph, firstNode] = resolveScopeArgument(script, call);
  const Document& document = graph.getDocument(firstNode);
  nlohmann::json json{{"specificationVersion", fmt::format("{:.1f}", document.version)},
                      {"encoding", document.encoding == Encoding::classic ? "VRML"
                                   : document.encoding == Encoding::json  ? "JSON"
                                                                          : "XML"},
                      {"profile", document.profile},
                      {"components", nlohmann::json::array()},
                      {"metadata", nlohmann::json::array()},
                      {"isPrototype", graph.getScopeDefinition(firstNode).outer != nullptr}};
  for (const auto& [name, level] : document.components) {
    json["components"].push_back(nlohmann::json::array({name, level}));
  }
  for (const auto& [name, content] : document.metadata) {
    json["metadata"].push_back(nlohmann::json::array({name, content}));
  }
  returnJson(script, call, json);
}

void listPrototypes(ScriptInstance& script, const HostCall& call) {
  const auto [graph, firstNode] = resolveScopeArgument(script, call);
  const Document& document = graph.getDocument(firstNode);
  nlohmann::json json = nlohmann::json::array();
  for (const ScopeDefinition* prototype : graph.getScopeDefinition(firstNode).prototypes) {
    nlohmann::json entry{{"name", document.source[prototype->name]},
                         {"fields", nlohmann::json::array()}};
    for (const Declaration& field : prototype->declarations) {
      if (field.node != 0) continue;
      entry["fields"].push_back({{"name", document.source[field.name]},
                                 {"typeName", field.type.name()},
                                 {"access", toString(field.access)}});
    }
    if (prototype->externalUrl) {
      std::optional<ValueProblem> problem;
      const Value urls = parseValue(document.source[*prototype->externalUrl],
                                    {Element::String, true}, document.encoding, problem)
                             .value_or(Value());
      entry["urls"] = std::vector<std::string>(std::from_range, urls.strings());
    }
    json.push_back(std::move(entry));
  }
  returnJson(script, call, json);
}

void getSceneText(ScriptInstance& script, const HostCall& call) {
  const auto [graph, firstNode] = resolveScopeArgument(script, call);
  const std::string_view text = graph.getDocument(firstNode).source.getText();
  script.getEngine().chargeSteps(text.size() / 8);
  call.returnString(text);
}

/// Only the file name, so that no result depends on the directory.
void getWorldUrl(ScriptInstance& script, const HostCall& call) {
  const std::filesystem::path path =
      script.getContext().getSceneGraph().documents.front()->source.getName();
  call.returnString(sanitizeUtf8(path.filename().string()));
}

// Names

void findNamedNode(ScriptInstance& script, const HostCall& call) {
  const ResolvedNode scene = resolveScopeArgument(script, call);
  const NodeId node = scene.graph.findNode(scene.getScope(), call.getString(1));
  returnReference(call, script.getRunState().nodes.toReference(node));
}

void findExportedNode(ScriptInstance& script, const HostCall& call) {
  const ResolvedNode scene = resolveScopeArgument(script, call);
  const Source& source = scene.graph.getDocument(scene.node).source;
  std::string name = call.getString(1);
  for (const Export& exported : scene.graph.getScopeDefinition(scene.node).exports) {
    if (source[exported.exportedName] != name) continue;
    name = source[exported.localName];
    break;
  }
  returnReference(
      call, script.getRunState().nodes.toReference(scene.graph.findNode(scene.getScope(), name)));
}

void setNodeName(ScriptInstance& script, const HostCall& call) {
  script.getRunState().nodes.setNodeName(getNodeArgument(script, call, 0), call.getString(1));
}

// Routes

RunState::RouteEnds getRouteArguments(const ScriptInstance& script, const HostCall& call) {
  const NodeReference fromNode = getNodeArgument(script, call, 0);
  const NodeReference toNode = getNodeArgument(script, call, 2);
  const NodeType& fromType = script.getRunState().nodes.getType(fromNode);
  const NodeType& toType = script.getRunState().nodes.getType(toNode);
  const std::string fromName = call.getString(1);
  const std::string toName = call.getString(3);
  const RouteFields fields = resolveRouteFields(fromType, fromName, toType, toName);
  script.getEngine().chargeSteps(budget::stepsPerCreation);
  if (fields.isValid) return {{fromNode, fields.from}, {toNode, fields.to}};
  if (fields.from == invalidField) {
    throw HostError(fmt::format("{} has no output '{}'", fromType.name, truncateText(fromName)));
  }
  if (fields.to == invalidField) {
    throw HostError(fmt::format("{} has no input '{}'", toType.name, truncateText(toName)));
  }
  throw HostError(fmt::format("a route cannot lead from an {} to an {}",
                              fromType.fields[fields.from].type.name(),
                              toType.fields[fields.to].type.name()));
}

/// Detached nodes do not run, which is exact as long as no requested value depends on their events.
void addDetachedRoute(ScriptInstance& script, NodeField from, NodeField to) {
  NodeStore& nodes = script.getRunState().nodes;
  if (NodeStore::isDetached(to.node)) return nodes.markRouteTarget(to.node);
  const bool isSilent = nodes.getType(from.node).fields[from.field].access == Access::outputOnly &&
                        !nodes.requiresSimulation(from);
  if (isSilent || !script.getContext().affectsOutput(toFieldRef(to))) return;
  script.reportError("script-unsupported", "adds a route from a node that does not run",
                     script.getRunState().isFirstFrame ? firstFrameOptionsHelp : detachedNodesHelp);
}

void addCascadeRoute(ScriptInstance& script, FieldRef from, FieldRef to) {
  Context& context = script.getContext();
  const std::string_view source = findUnsimulatedSource(context.getSceneGraph(), from);
  if (!source.empty() && context.affectsOutput(to)) {
    script.reportError("unsupported",
                       fmt::format("adds a route from {}, which depends on {}",
                                   context.getSceneGraph().describeNode(from.node), source));
  }
  if (mayRead(context, from) && mayWrite(context, to) && context.addRoute(from, to)) return;
  script.reportError("script-reach",
                     "adds a route whose fields static analysis did not include in its access set",
                     "pass the field names as string literals");
}

void addRoute(ScriptInstance& script, const HostCall& call) {
  const auto [from, to] = getRouteArguments(script, call);
  script.getRunState().editedRoutes[{from, to}] = true;
  if (NodeStore::isDetached(from.node) || NodeStore::isDetached(to.node)) {
    addDetachedRoute(script, from, to);
  } else {
    addCascadeRoute(script, toFieldRef(from), toFieldRef(to));
  }
}

void deleteRoute(ScriptInstance& script, const HostCall& call) {
  const auto [from, to] = getRouteArguments(script, call);
  script.getRunState().editedRoutes[{from, to}] = false;
  if (!NodeStore::isDetached(from.node) && !NodeStore::isDetached(to.node)) {
    script.getContext().deleteRoute(toFieldRef(from), toFieldRef(to));
  }
}

/// The written routes of the scope that remain, and then those that Scripts have added between its
/// nodes. A route of a created node also counts for the scope of its creator.
void listRoutes(ScriptInstance& script, const HostCall& call) {
  const RunState& run = script.getRunState();
  const ResolvedNode scene = resolveScopeArgument(script, call);
  nlohmann::json json = nlohmann::json::array();
  const auto addEntry = [&](NodeField from, NodeField to) {
    json.push_back(
        nlohmann::json::array({from.node, run.nodes.getType(from.node).fields[from.field].name,
                               to.node, run.nodes.getType(to.node).fields[to.field].name}));
  };
  script.getEngine().chargeSteps(scene.graph.routes.size() / 8 + run.editedRoutes.size());
  for (const Route& route : scene.graph.routes) {
    const NodeField from{route.from.node, route.from.field};
    const NodeField to{route.to.node, route.to.field};
    if (route.scope == scene.getScope() && !route.isLink &&
        !run.editedRoutes.contains({from, to})) {
      addEntry(from, to);
    }
  }
  const auto isInScene = [&](NodeReference reference) {
    const auto [graph, node] = run.nodes.resolve(reference);
    const ScopeId scope = graph.nodes[node].scope;
    return scope == scene.getScope() ||
           (graph.scopes[scope].isCreated &&
            graph.nodes[graph.scopes[scope].owner].scope == scene.getScope());
  };
  for (const auto& [ends, exists] : run.editedRoutes) {
    if (exists && isInScene(ends.first.node) && isInScene(ends.second.node)) {
      addEntry(ends.first, ends.second);
    }
  }
  returnJson(script, call, json);
}

// Creation

/// Returns the first entry of the new scope. Its first node follows.
NodeReference createScope(ScriptInstance& script, std::string text) {
  RunState& run = script.getRunState();
  run.engine->chargeSteps(budget::stepsPerCreation + text.size() / 4);
  try {
    const Creation& creation =
        run.nodes.create(script.getContext().getNode(), std::move(text), run.isFirstFrame);
    run.engine->chargeBytes(budget::bytesPerCreation + 2 * creation.text.size() +
                            budget::bytesPerCreatedNode * creation.nodeCount);
    return creation.firstNode;
  } catch (const Error& error) {
    const Diagnostic& diagnostic = error.diagnostics().front();
    if (diagnostic.code != "syntax" && diagnostic.code != "not-a-scene") throw;
    throw HostError("the text is not valid: " + diagnostic.message);
  }
}

void createFromText(ScriptInstance& script, const HostCall& call) {
  const std::string argument = call.getString(0);
  const std::string_view text = trimWhitespace(argument);
  const bool isVrml =
      script.getContext().getSceneGraph().getDocument(script.getContext().getNode()).version < 3;
  // Adds the header or the root element that a file would have.
  std::string file(text);
  if (text.starts_with('<')) {
    if (!text.contains("<Scene") && !text.contains("<scene")) {
      file = fmt::format("<Scene>{}\n</Scene>", text);
    }
  } else if (!text.starts_with("#X3D") && !text.starts_with("#VRML") && !text.starts_with('{')) {
    file = fmt::format("{} utf8\n{}", isVrml ? "#VRML V2.0" : "#X3D V4.0", text);
  }
  returnReference(call, createScope(script, std::move(file)));
}

void createNode(ScriptInstance& script, const HostCall& call) {
  const std::string name = call.getString(0);
  const NodeType* type = script.findNodeType(name);
  if (type == nullptr)
    throw HostError(fmt::format("there is no node type '{}'", truncateText(name)));
  returnReference(
      call, createScope(script, fmt::format("<Scene><{}{}", type->name, emptyElementSuffix)) + 1);
}

bool isPrototypeVisible(const ScopeDefinition& from, std::string_view name) {
  for (const ScopeDefinition* body = &from; body != nullptr;
       body = body->outer != nullptr ? body->outer : body->document->creatorBody) {
    const auto hasName = [&](const ScopeDefinition* prototype) {
      return body->document->source[prototype->name] == name;
    };
    if (std::ranges::any_of(body->prototypes, hasName)) return true;
  }
  return false;
}

void createProto(ScriptInstance& script, const HostCall& call) {
  const std::string name = call.getString(0);
  if (!isPrototypeVisible(
          script.getContext().getSceneGraph().getScopeDefinition(script.getContext().getNode()),
          name)) {
    throw HostError(
        fmt::format("no PROTO '{}' is declared in the scope of the Script", truncateText(name)));
  }
  returnReference(call, createScope(script, fmt::format("<Scene><ProtoInstance name=\"{}\"{}",
                                                        escapeXml(name), emptyElementSuffix)) +
                            1);
}

/// Loads the scene through an Inline. Returns `nullNode` if it fails, and errors are tolerated.
void createFromUrl(ScriptInstance& script, const HostCall& call) {
  const NodeStore& nodes = script.getRunState().nodes;
  const Value urls = call.getValue(0);
  const std::string urlList = toString(urls, {Element::String, true});
  const auto [graph, node] = nodes.resolve(
      createScope(script, fmt::format("#X3D V4.0 utf8\nInline {{ url [{}] }}", urlList)) + 1);
  if (const ScopeId scope = graph.nodes[node].inner; scope != invalidIndex) {
    return returnReference(call, nodes.toReference(graph.scopes[scope].firstNode));
  }
  returnReference(call, nullNode);
  const std::string message = "cannot load a scene from " + truncateText(urlList);
  if (std::ranges::any_of(urls.strings(),
                          [](const std::string& url) { return isNetworkUrl(url); })) {
    script.reportWarning("unresolved-url", message, networkMappingHelp);
  } else {
    script.reportError("missing-file", message, "the file is missing, or is not a valid scene");
  }
}

constexpr auto sceneFunctions = std::to_array<HostFunction>({
    {"describeScene", describeScene},
    {"listPrototypes", listPrototypes},
    {"getSceneText", getSceneText},
    {"getWorldUrl", getWorldUrl},
    {"findNamedNode", findNamedNode},
    {"findExportedNode", findExportedNode},
    {"setNodeName", setNodeName},
    {"addRoute", addRoute},
    {"deleteRoute", deleteRoute},
    {"listRoutes", listRoutes},
    {"createFromText", createFromText},
    {"createNode", createNode},
    {"createProto", createProto},
    {"createFromUrl", createFromUrl},
});

}  // namespace

std::span<const HostFunction> getSceneFunctions() { return sceneFunctions; }

}  // namespace orrery::script
