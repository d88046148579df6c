// Resolves the type of each NodeSyntax: built in, from a PROTO or EXTERNPROTO, or unknown.
#pragma once

#include "link/file_loader.hpp"
#include "link/scope_diagnostics.hpp"

namespace orrery {

class TypeLinker {
 public:
  TypeLinker(FileLoader& loader, ScopeDiagnostics& diagnostics)
      : loader_(&loader), diagnostics_(&diagnostics) {}

  void link(ScopeDefinition& body);
  /// The PROTO that defines a type with `isPrototype`.
  [[nodiscard]] ScopeDefinition& getDefinition(const NodeType& type) const {
    return *definitions_.at(&type);
  }

 private:
  /// The resolution of an EXTERNPROTO.
  struct ExternalPrototype {
    ScopeDefinition* body = nullptr;
    std::optional<Diagnostic> problem{};
    std::string unresolvedUrl{};
  };

  void linkNode(ScopeDefinition& body, std::uint32_t index);
  /// Null if the built-in node of the same name applies instead.
  const NodeType* getInstanceType(ScopeDefinition& body, std::uint32_t index,
                                  ScopeDefinition& declared, bool hasBuiltIn);
  const NodeType* findBuiltInType(std::string_view name);
  ScopeDefinition* findPrototype(const ScopeDefinition& from, std::string_view name,
                                 std::uint32_t offset);
  /// A field that only the EXTERNPROTO declares is connected to nothing, so its value is harmless,
  /// unless its name is a misspelling of a field of `type`.
  void removeUnimplementedValues(ScopeDefinition& body, std::uint32_t index,
                                 ScopeDefinition& declared, const NodeType& type);
  const ExternalPrototype& resolveExternal(ScopeDefinition& declaration, std::size_t depth);
  const NodeType& getInterfaceType(ScopeDefinition& prototype);
  void addDeclaredFields(ScopeDefinition& body, std::uint32_t node, NodeType& type);
  void linkUnknown(ScopeDefinition& body, std::uint32_t index);

  FileLoader* loader_;
  ScopeDiagnostics* diagnostics_;
  std::unordered_map<std::string_view, const NodeType*> builtIns_;
  std::unordered_map<const ScopeDefinition*,
                     std::unordered_map<std::string_view, std::vector<ScopeDefinition*>>>
      prototypesByScope_;
  std::unordered_map<const ScopeDefinition*, ExternalPrototype> externals_;
  std::unordered_map<const NodeType*, ScopeDefinition*> definitions_;
  /// The declarations of each node of the body being linked.
  std::unordered_map<std::uint32_t, std::vector<const Declaration*>> declarations_;
};

}  // namespace orrery
