// Builds a Document from elements that have the structure of X3D's XML encoding (ISO/IEC 19776-1).
// The HTML and JSON readers produce the same events as the XML scanner.
#pragma once

#include <vector>

#include "formats/document_builder.hpp"
#include "formats/html/page_scripts.hpp"
#include "formats/readers.hpp"
#include "formats/xml/xml_scanner.hpp"

namespace orrery {

class XmlReader final : public XmlHandler {
 public:
  XmlReader(Document& document, const ReadContext& context)
      : document_(document),
        source_(document.source),
        builder_(document),
        pageScripts_(document, context.urlMap) {}

  void onStartElement(Span name, std::span<const XmlAttribute> attributes) override;
  void onEndElement(std::uint32_t offset) override;
  void onText(Span text) override;
  void onEntityReference(Span name) override;

  /// Whether the next element is inside a `<Scene>`.
  [[nodiscard]] bool isInScene() const { return isInScene_; }
  /// Call after the last element.
  void finish();

 private:
  /// What the children of an open element are.
  enum class Context : std::uint8_t {
    outside,     ///< The head of an X3D element, or a web page.
    canvas,      ///< The outermost element that can display a scene.
    pageScript,  ///< JavaScript of a web page.
    pageStyle,   ///< CSS of a web page.
    scene,
    prototypeBody,
    node,
    field,
    links,
    prototype,
    externalPrototype,
    interface,
    statement,
    ignored
  };

  struct Level {
    Context context;
    /// The field of the children; in a script, the code so far; in a canvas, its `src`.
    Span span{};
  };

  [[nodiscard]] bool isElement(std::string_view name) const;
  [[nodiscard]] bool hasName(const XmlAttribute& attribute, std::string_view name) const;
  [[nodiscard]] std::uint32_t getElementOffset() const {
    return source_.getOrigin(name_.offset) - 1;
  }
  [[nodiscard]] Span trimSpan(Span span) const;
  [[nodiscard]] const XmlAttribute* findAttribute(std::string_view name) const;
  /// The trimmed value of an attribute. If it is missing, an empty span at the element.
  [[nodiscard]] Span getAttribute(std::string_view name) const;

  Level openChild(const Level& parent);
  Level openOutsideScene();
  Level openScene();
  Level openPageScript();
  Level reportMisplaced(std::string help);
  Level openStatementOrNode(const Level& parent);
  Level openPrototype();
  Level openField();
  Level openFieldValue();
  Level openNode(Span container);
  void closeCanvas(Span url);
  void collectEventHandlers();

  Document& document_;
  Source& source_;
  DocumentBuilder builder_;
  PageScripts pageScripts_;
  std::vector<Level> levels_{{Context::outside}};
  std::vector<bool> isInterfaceOpen_;
  std::size_t sceneCount_ = 0;
  bool isPage_ = false;
  bool isInCanvas_ = false;
  bool isInScene_ = false;
  bool hasCanvasScene_ = false;
  std::uint32_t canvasOffset_ = 0;
  Span name_;
  std::span<const XmlAttribute> attributes_;
};

}  // namespace orrery
