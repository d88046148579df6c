#include "link/link_types.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "base/limits.hpp"
#include "base/strings.hpp"
#include "link/harmless_fields.hpp"
#include "nodes/catalog.hpp"
#include "scene/parse_value.hpp"

namespace orrery {
namespace {

Field makeDeclaredField(const ScopeDefinition& body, const Declaration& declaration) {
  return {.name = body.document->source[declaration.name],
          .type = declaration.type,
          .access = declaration.access,
          .defaultValue = makeZeroValue(declaration.type)};
}

void checkFieldCount(const ScopeDefinition& body, std::uint32_t node, const NodeType& type) {
  if (type.fields.size() <= limits::maxFieldsPerNode) return;
  throw Error("limit",
              fmt::format("{} has more than {} fields", type.name, limits::maxFieldsPerNode),
              body.document->source.getLocation(body.nodes[node].offset));
}

/// The top-level PROTO named `name`, or the first one if `name` is empty.
ScopeDefinition* findTopLevelPrototype(Document& file, std::string_view name) {
  ScopeDefinition* found = nullptr;
  for (ScopeDefinition* candidate : file.scopeDefinitions.front().prototypes) {
    if (name.empty() ? candidate->externalUrl.has_value() : file.source[candidate->name] != name) {
      continue;
    }
    if (found == nullptr || found->externalUrl) found = candidate;
  }
  return found;
}

/// A Script in the PROTO can write to a node that the instance passes by USE in an SFNode field.
void addPassedNodes(const ScopeDefinition& body, std::uint32_t instance, const NodeType& interface,
                    std::vector<FieldRef>& subjects) {
  for (auto i = body.nodes[instance].firstChild; i != invalidIndex; i = body.nodes[i].nextSibling) {
    const FieldIndex field = interface.find(body.document->source[body.nodes[i].container]);
    if (body.nodes[i].form == NodeSyntax::Form::use && field != invalidField &&
        !interface.fields[field].type.multiple) {
      subjects.push_back({i, invalidField});
    }
  }
}

}  // namespace

void TypeLinker::link(ScopeDefinition& body) {
  if (body.outer != nullptr) getInterfaceType(body);
  declarations_.clear();
  for (const Declaration& declaration : body.declarations) {
    declarations_[declaration.node].push_back(&declaration);
  }
  for (std::uint32_t index = 1; index < body.nodes.size(); ++index) {
    const NodeSyntax::Form form = body.nodes[index].form;
    if (form == NodeSyntax::Form::plain || form == NodeSyntax::Form::instance) {
      linkNode(body, index);
    } else if (form == NodeSyntax::Form::pageScene) {
      NodeType& type = body.declaredTypes.emplace_back(*findBuiltInType("Inline"));
      type.name = "Scene";
      body.nodes[index].type = &type;
    }
  }
}

void TypeLinker::linkNode(ScopeDefinition& body, std::uint32_t index) {
  NodeSyntax& node = body.nodes[index];
  const std::string_view name = body.document->source[node.typeName];
  const NodeType* builtIn = findBuiltInType(name);
  if (builtIn == nullptr && body.document->encoding == Encoding::gltf)
    builtIn = findGltfNodeType(name);
  ScopeDefinition* declared = findPrototype(body, name, node.offset);
  // A VRML97 file may define a PROTO with the name of a later X3D node.
  const bool prefersBuiltIn = builtIn != nullptr && node.form == NodeSyntax::Form::plain &&
                              builtIn->name == name && body.document->version >= 3;
  if (declared != nullptr && !prefersBuiltIn) {
    node.type =
        getInstanceType(body, index, *declared, builtIn != nullptr && builtIn->name == name);
    if (node.type != nullptr) return;
  }
  node.type = builtIn;
  if (builtIn == nullptr || (declared == nullptr && node.form == NodeSyntax::Form::instance)) {
    linkUnknown(body, index);
  } else if (builtIn->definition != nullptr ? builtIn->definition->declaresFields
                                            : builtIn->component == "Shaders") {
    NodeType& own = body.declaredTypes.emplace_back(*builtIn);
    addDeclaredFields(body, index, own);
    // A shader's fields only store the events that they receive.
    if (own.definition == nullptr) own.behaviourFields = 0;
    node.type = &own;
  }
}

const NodeType* TypeLinker::getInstanceType(ScopeDefinition& body, std::uint32_t index,
                                            ScopeDefinition& declared, bool hasBuiltIn) {
  const ExternalPrototype own{&declared};
  const ExternalPrototype& resolved = declared.externalUrl ? resolveExternal(declared, 0) : own;
  const std::uint32_t offset = body.nodes[index].offset;
  const bool isInOwnBody = resolved.body != nullptr && resolved.body->document == body.document &&
                           resolved.body->offset < offset && offset <= resolved.body->end;
  if (hasBuiltIn && (resolved.body == nullptr || isInOwnBody)) return nullptr;
  if (resolved.problem) {
    ScopeDiagnostic& entry = diagnostics_->add(body, *resolved.problem);
    entry.subjects = {{index, invalidField}};
    entry.unresolvedUrl = resolved.unresolvedUrl;
    if (resolved.unresolvedUrl.empty()) entry.affectRowsIfInHierarchy(index);
    addPassedNodes(body, index, getInterfaceType(declared), entry.subjects);
  }
  const NodeType& type = getInterfaceType(resolved.body != nullptr ? *resolved.body : declared);
  if (resolved.body != &declared) removeUnimplementedValues(body, index, declared, type);
  return &type;
}

void TypeLinker::removeUnimplementedValues(ScopeDefinition& body, std::uint32_t index,
                                           ScopeDefinition& declared, const NodeType& type) {
  FieldInitializer* previous = nullptr;
  for (auto i = body.nodes[index].firstInitializer; i != invalidIndex;
       i = body.initializers[i].next) {
    FieldInitializer& initializer = body.initializers[i];
    const std::string_view name = body.document->source[initializer.name];
    NearestName nearest(name);
    const bool isUnimplemented =
        type.findAny(name) == invalidField &&
        getInterfaceType(declared).findAny(name) != invalidField &&
        std::ranges::none_of(type.fields, [&](const Field& f) { return nearest.consider(f.name); });
    if (!isUnimplemented) {
      previous = &initializer;
      continue;
    }
    diagnostics_->add(body, initializer.name.offset, "unknown-field",
                      fmt::format("the EXTERNPROTO declares '{}', but the PROTO {} does not",
                                  truncateText(name), type.name));
    if (previous != nullptr) {
      previous->next = initializer.next;
    } else {
      body.nodes[index].firstInitializer = initializer.next;
    }
  }
}

const NodeType* TypeLinker::findBuiltInType(std::string_view name) {
  const auto [entry, isNew] = builtIns_.try_emplace(name);
  if (isNew) entry->second = findNodeType(name);
  return entry->second;
}

ScopeDefinition* TypeLinker::findPrototype(const ScopeDefinition& from, std::string_view name,
                                           std::uint32_t offset) {
  ScopeDefinition* declaredLater = nullptr;
  for (const ScopeDefinition* scope = &from; scope != nullptr; scope = scope->outer) {
    if (scope->prototypes.empty()) continue;
    auto& byName = prototypesByScope_[scope];
    if (byName.empty()) {
      for (ScopeDefinition* prototype : scope->prototypes) {
        byName[from.document->source[prototype->name]].push_back(prototype);
      }
    }
    const auto found = byName.find(name);
    if (found == byName.end()) continue;
    const auto after = std::ranges::lower_bound(found->second, offset, {}, &ScopeDefinition::end);
    if (after != found->second.begin()) return *std::prev(after);
    if (declaredLater == nullptr) declaredLater = *after;
  }
  if (declaredLater != nullptr || from.document->creatorBody == nullptr) return declaredLater;
  return findPrototype(*from.document->creatorBody, name, UINT32_MAX);
}

const TypeLinker::ExternalPrototype& TypeLinker::resolveExternal(ScopeDefinition& declaration,
                                                                 std::size_t depth) {
  const auto [entry, isNew] = externals_.try_emplace(&declaration);
  ExternalPrototype& external = entry->second;
  if (!isNew) return external;

  const Document* document = declaration.document;
  std::optional<ValueProblem> ignored;
  const Value urls = parseValue(document->source[*declaration.externalUrl], {Element::String, true},
                                document->encoding, ignored)
                         .value_or(Value());
  ExternalPrototype candidate;
  const auto selectPrototype = [&](Document& file, const std::string& name) -> std::string {
    ScopeDefinition* prototype = findTopLevelPrototype(file, name);
    if (prototype == nullptr) {
      return name.empty() ? "it has no PROTO" : fmt::format("it has no PROTO '{}'", name);
    }
    if (!prototype->externalUrl) {
      candidate = {prototype};
    } else if (depth < limits::maxScopeDepth) {
      candidate = resolveExternal(*prototype, depth + 1);
    }
    return candidate.body != nullptr ? "" : "its own EXTERNPROTO cannot be loaded";
  };
  FileLoader::Result loaded = loader_->load(urls.strings(), {&document, 1}, selectPrototype);
  external = std::move(candidate);
  if (loaded.syntaxError) {
    external = {external.body, loaded.syntaxError};
  } else if (external.body == nullptr && !external.problem) {
    external.problem =
        loaded.describeFailure(fmt::format("EXTERNPROTO '{}'", document->source[declaration.name]),
                               document->source.getLocation(declaration.offset));
    external.unresolvedUrl = loaded.networkUrl;
  }
  return external;
}

const NodeType& TypeLinker::getInterfaceType(ScopeDefinition& prototype) {
  NodeSyntax& interface = prototype.nodes[0];
  if (interface.type != nullptr) return *interface.type;
  NodeType& type = prototype.declaredTypes.emplace_back();
  type.name = prototype.document->source[prototype.name];
  type.isUnknown = prototype.externalUrl.has_value();
  type.isPrototype = !type.isUnknown;
  for (const Declaration& declaration : prototype.declarations) {
    if (declaration.node == 0) type.fields.push_back(makeDeclaredField(prototype, declaration));
  }
  type.fields.push_back({"metadata", {Element::Node, false}});
  checkFieldCount(prototype, 0, type);
  definitions_[&type] = &prototype;
  return *(interface.type = &type);
}

void TypeLinker::addDeclaredFields(ScopeDefinition& body, std::uint32_t node, NodeType& type) {
  std::vector<Field> fields;
  for (const Declaration* declaration : declarations_[node]) {
    fields.push_back(makeDeclaredField(body, *declaration));
  }
  type.fields.insert(type.fields.begin() + type.behaviourFields, fields.begin(), fields.end());
  checkFieldCount(body, node, type);
  type.behaviourFields += static_cast<FieldIndex>(fields.size());
}

void TypeLinker::linkUnknown(ScopeDefinition& body, std::uint32_t index) {
  NodeSyntax& node = body.nodes[index];
  const Source& source = body.document->source;
  NodeType& type = body.declaredTypes.emplace_back();
  type.name = source[node.typeName];
  type.isUnknown = true;
  node.type = &type;

  const bool isInstance = node.form == NodeSyntax::Form::instance;
  NearestName nearest(type.name);
  // As OpenSpace names the siblings of FixedRotation and KeplerTranslation.
  const std::string lowerName = toLowerCase(type.name);
  bool mayBeRow = isInstance || lowerName.ends_with("translation") ||
                  lowerName.ends_with("rotation") || lowerName.ends_with("scale");
  for (auto i = node.firstInitializer; i != invalidIndex; i = body.initializers[i].next) {
    mayBeRow |= isPoseFieldName(source[body.initializers[i].name]);
  }
  if (!isInstance) {
    static const std::vector<std::string_view> builtInNames = listNodeTypeNames();
    for (const std::string_view name : builtInNames) nearest.consider(name);
    const NodeType* nearestType = nearest.hasMatch() ? findNodeType(nearest.getName()) : nullptr;
    mayBeRow |= nearestType != nullptr && nearestType->role != Role::none;
  }
  for (const ScopeDefinition* scope = &body; scope != nullptr; scope = scope->outer) {
    for (const ScopeDefinition* prototype : scope->prototypes) {
      mayBeRow |= nearest.consider(source[prototype->name]);
    }
  }
  ScopeDiagnostic& entry =
      diagnostics_->add(body, node.offset, "unknown-node",
                        fmt::format("'{}' is not {}", truncateText(type.name),
                                    isInstance ? "a PROTO that is in scope" : "a known node type"),
                        nearest.formatHelp());
  entry.subjects = {{index, invalidField}};
  entry.affectRowsIfContaining(index, index);
  if (mayBeRow) entry.affectRowsIfInHierarchy(index);
}

}  // namespace orrery
