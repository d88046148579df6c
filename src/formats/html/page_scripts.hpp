// Finds the scene fields that a web page's own JavaScript writes without user input. The code is
// never run; it is matched against the idioms of the DOM, jQuery, D3, X3DOM and X_ITE.
#pragma once

#include <memory>
#include <span>
#include <vector>

#include "formats/html/page_tokens.hpp"
#include "orrery/options.hpp"
#include "scene/document.hpp"

namespace orrery {

class PageScripts {
 public:
  PageScripts(Document& document, std::span<const UrlMapping> urlMap)
      : document_(document), urlMap_(urlMap) {}

  /// Adds the content of a `<script>` element.
  void addCode(Span code);
  /// Adds `<script src="url">`, if it is a local file and not a known library.
  void addFile(Span urlSpan);
  /// These add the content of a `<style>` element, and a linked file if it is local.
  void addStyleSheet(Span text);
  void addStyleSheetFile(std::string_view url);
  /// Adds the attribute `onEVENT="code"`, unless only the user triggers `event`.
  void addEventHandler(std::string_view elementName, std::string_view event, Span code);

  /// Fills `Document::pageWrites` and `pageTransforms`, and reports code that creates rows.
  void analyze();

 private:
  struct CodeUnit {
    const Source* source;
    Span code;
  };

  /// Nothing if there is no such file, and an empty unit if it has been read before.
  [[nodiscard]] std::optional<CodeUnit> readFile(std::string_view url);

  Document& document_;
  std::span<const UrlMapping> urlMap_;
  std::vector<std::unique_ptr<Source>> files_;
  std::vector<CodeUnit> units_;
  std::vector<CodeUnit> styleSheets_;
};

}  // namespace orrery
