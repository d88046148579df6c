// Builds a Document from the events of a reader.
#pragma once

#include "scene/document.hpp"

namespace orrery {

class DocumentBuilder {
 public:
  explicit DocumentBuilder(Document& document);

  /// Opens a child of the open node, or a root of the open scope.
  void beginNode(const NodeSyntax& node);
  void endNode() { open_.pop_back(); }
  [[nodiscard]] NodeSyntax& getOpenNode() { return scope_->nodes[open_.back().node]; }
  /// Adds an initializer to the open node.
  void addInitializer(Span name, Span value, FieldInitializer::Kind kind);
  /// Adds an initializer whose value is `Document::decoder->decode(index, type)`.
  void setBinary(Span name, std::uint32_t index) {
    addInitializer(name, {index, 0}, FieldInitializer::Kind::binary);
  }
  /// Adds an error that matters only if `fieldName` of the open node does; if empty, any field.
  void addDiagnostic(Diagnostic diagnostic, std::string fieldName = {}) {
    scope_->diagnostics.push_back({std::move(diagnostic), open_.back().node, std::move(fieldName)});
  }
  /// Declares a field of the open node or interface. Throws if `type` or `access` is unknown.
  void declareField(Span name, Span type, Span access);

  /// Opens the interface. It must be closed by `endNode` before the body's nodes begin.
  void beginPrototype(std::uint32_t offset, Span name);
  void setExternalUrl(Span url) { scope_->externalUrl = url; }
  void endPrototype(std::uint32_t offset);

  /// Opens a further scene of a web page, as a `Form::pageScene` node of the top level.
  void beginPageScene(std::uint32_t offset);
  void endPageScene();

  void addRoute(const RouteSyntax& route) { scope_->routes.push_back(route); }
  void addImport(const Import& import, Span alias);
  void addExport(const Export& exported) { scope_->exports.push_back(exported); }
  void setUnit(Span category, Span factor, std::uint32_t offset);
  void setVersion(std::string_view version);
  void addComponent(std::string_view name, std::string_view level);
  void addMetadata(std::string_view name, std::string_view content);

  [[noreturn]] void fail(std::uint32_t offset, std::string message, std::string help = {}) const;

 private:
  struct OpenNode {
    std::uint32_t node;  ///< `invalidIndex` for the roots of a scope.
    std::uint32_t lastChild = invalidIndex;
    std::uint32_t lastInitializer = invalidIndex;
  };

  void beginScope(std::uint32_t offset, Span name);

  Document* document_;
  ScopeDefinition* scope_ = nullptr;
  std::vector<OpenNode> open_;
  std::size_t prototypeDepth_ = 0;
};

}  // namespace orrery
