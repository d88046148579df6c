// X3D in an HTML5 page, as X3DOM and X_ITE embed it.
#include <fmt/format.h>

#include <algorithm>

#include "base/limits.hpp"
#include "base/strings.hpp"
#include "formats/html/html_tokens.hpp"
#include "formats/readers.hpp"
#include "formats/xml/xml_reader.hpp"

namespace orrery {
namespace {

bool isCanvasName(std::string_view name) {
  return equalIgnoringCase(name, "x3d") || equalIgnoringCase(name, "x3d-canvas") ||
         equalIgnoringCase(name, "X3DCanvas");
}

/// Thrown if XML and HTML could parse a range differently.
struct NotPolyglot {};

/// The contents of large `<scene>` elements that may parse identically as XML, which is more than
/// ten times as fast as Gumbo.
std::vector<Span> findPolyglotCandidates(std::string_view text) {
  constexpr std::size_t minBytes = std::size_t{1} << 16U;
  std::vector<Span> ranges;
  if (text.size() < minBytes) return ranges;
  std::size_t contentStart = 0;
  bool isPlain = false;
  for (std::size_t tag = text.find('<'); tag != std::string_view::npos;
       tag = text.find('<', tag + 1)) {
    const std::string_view rest = text.substr(tag + 1);
    if (startsWithIgnoringCase(rest, "scene>") || startsWithIgnoringCase(rest, "scene ")) {
      contentStart = text.find('>', tag) + 1;
      if (contentStart == 0) break;
      tag = contentStart - 1;
      isPlain = true;
    } else if (rest.starts_with('?') || rest.starts_with("![")) {
      isPlain = false;
    } else if (startsWithIgnoringCase(rest, "/scene>") && std::exchange(isPlain, false)) {
      const std::string_view content = text.substr(contentStart, tag - contentStart);
      if (content.size() >= minBytes && !content.contains("/>") &&
          findCustomEntity(content).empty()) {
        ranges.push_back(
            {static_cast<std::uint32_t>(contentStart), static_cast<std::uint32_t>(content.size())});
      }
    }
  }
  return ranges;
}

/// Forwards the XML events of a range in which no element has special HTML parsing rules.
class PolyglotFilter final : public XmlHandler {
 public:
  PolyglotFilter(const Source& source, XmlReader& reader) : source_(source), reader_(reader) {}

  void onStartElement(Span name, std::span<const XmlAttribute> attributes) override {
    if (isHtmlElementName(source_[name])) throw NotPolyglot();
    reader_.onStartElement(name, attributes);
  }
  void onEndElement(std::uint32_t offset) override { reader_.onEndElement(offset); }
  void onText(Span /*text*/) override {}
  void onEntityReference(Span /*name*/) override {}

 private:
  const Source& source_;
  XmlReader& reader_;
};

/// Nests the elements inside each canvas by HTML5's rules for unknown elements: "/>" does not close
/// one, and an end tag closes the innermost element of its name with everything inside it.
class HtmlReader {
 public:
  HtmlReader(Document& document, const ReadContext& context, std::span<const Span> xmlRanges)
      : document_(document),
        source_(document.source),
        reader_(document, context),
        xmlRanges_(xmlRanges) {}

  void read() {
    for (const HtmlTag& tag : tokenizeHtml(source_, xmlRanges_)) {
      offset_ = tag.range.offset;
      tag.isEndTag ? readEndTag(tag) : readStartTag(tag);
    }
    if (!xmlRanges_.empty()) throw NotPolyglot();
    if (reader_.isInScene()) {
      const auto end =
          static_cast<std::uint32_t>(source_.getText().find_last_not_of(" \t\r\n") + 1);
      throw Error("syntax",
                  fmt::format("the file ends before <{}> from line {} is closed",
                              source_[openElements_.back()],
                              source_.getLineNumber(openElements_.back().offset)),
                  source_.getLocation(end), "is the file truncated?");
    }
    closeElements(0);
    reader_.finish();
  }

 private:
  void readStartTag(const HtmlTag& tag) {
    const bool isNested = !openElements_.empty() || isCanvasName(source_[tag.name]) ||
                          equalIgnoringCase(source_[tag.name], "scene");
    if (equalIgnoringCase(source_[tag.name], "script")) return readScript(tag);
    if (!isNested && !tag.isComplete) pageElements_.push_back(tag.name);
    reader_.onStartElement(tag.name, tag.attributes);
    if (equalIgnoringCase(source_[tag.name], "style")) reader_.onText(tag.rawText);
    if (!isNested || tag.isComplete) return reader_.onEndElement(offset_);

    openElements_.push_back(tag.name);
    if (openElements_.size() > limits::maxHtmlDepth) {
      throw Error("limit",
                  fmt::format("elements are nested more than {} deep", limits::maxHtmlDepth),
                  source_.getLocation(offset_), "in HTML, \"/>\" does not close an element");
    }
    if (source_[tag.range].ends_with("/>")) warnSelfClosing(tag);
    if (!xmlRanges_.empty() && xmlRanges_.front().offset == tag.range.offset + tag.range.size) {
      PolyglotFilter filter(source_, reader_);
      scanXml(source_, xmlRanges_.front(), filter);
      xmlRanges_ = xmlRanges_.subspan(1);
    }
  }

  /// HTML makes the content of a Script node raw text, which X_ITE parses again as XML.
  void readScript(const HtmlTag& tag) {
    const std::string content = toLowerCase(source_[tag.rawText]);
    const std::string_view code = trimWhitespace(content);
    const bool isScriptNode =
        reader_.isInScene() &&
        (code.empty() || code.starts_with("ecmascript:") ||
         (code.starts_with('<') && (code.contains("<field") || code.contains("<![cdata["))));
    // The XML reader tells the two apart by the case of the name.
    reader_.onStartElement(
        source_.addDecoded(isScriptNode && !code.empty() ? "Script" : "script", tag.name.offset),
        tag.attributes);
    if (isScriptNode && code.starts_with('<')) {
      scanXml(source_, tag.rawText, reader_);
    } else {
      reader_.onText(tag.rawText);
    }
    reader_.onEndElement(tag.rawText.offset + tag.rawText.size);
  }

  void readEndTag(const HtmlTag& tag) {
    const std::string_view name = source_[tag.name];
    const auto findInnermost = [&](const std::vector<Span>& elements) {
      // The page's elements are not closed implicitly here, so the search must be bounded.
      const auto recent = std::span(elements).last(std::min(elements.size(), limits::maxHtmlDepth));
      const auto found = std::ranges::find_last_if(
          recent, [&](Span element) { return equalIgnoringCase(source_[element], name); });
      return elements.size() - found.size();
    };
    if (const std::size_t depth = findInnermost(openElements_); depth < openElements_.size()) {
      return closeElements(depth);
    }
    const std::size_t depth = findInnermost(pageElements_);
    if (depth < pageElements_.size() || equalIgnoringCase(name, "body") ||
        equalIgnoringCase(name, "html")) {
      // A <head> inside <x3d> is ignored, and so is its end tag.
      if (!equalIgnoringCase(name, "head")) closeElements(0);
      pageElements_.resize(depth);
    }
  }

  void closeElements(std::size_t depth) {
    for (; openElements_.size() > depth; openElements_.pop_back()) reader_.onEndElement(offset_);
  }

  void warnSelfClosing(const HtmlTag& tag) {
    constexpr std::size_t maxWarningCount = 200;
    if (document_.warnings.size() >= maxWarningCount) return;
    document_.warnings.push_back(
        {Severity::warning, "self-closing-tag", source_.getLocation(offset_),
         fmt::format("in HTML, <{}/> stays open and contains the elements that follow it",
                     source_[tag.name]),
         fmt::format("write <{0}></{0}>", source_[tag.name])});
  }

  Document& document_;
  Source& source_;
  XmlReader reader_;
  std::span<const Span> xmlRanges_;
  std::vector<Span> pageElements_;  ///< Open elements outside the canvas.
  std::vector<Span> openElements_;  ///< The canvas and the open elements inside it.
  std::uint32_t offset_ = 0;
};

}  // namespace

std::unique_ptr<Document> readHtml(std::string name, std::string text, const ReadContext& context) {
  auto document = std::make_unique<Document>(std::move(name), std::move(text));
  document->encoding = Encoding::html;
  const std::vector<Span> xmlRanges = findPolyglotCandidates(document->source.getText());
  try {
    HtmlReader(*document, context, xmlRanges).read();
    return document;
  } catch (const Error&) {
    if (xmlRanges.empty()) throw;
  } catch (const NotPolyglot&) {  // NOLINT(bugprone-empty-catch): parsed again below.
  }
  document = std::make_unique<Document>(document->source.getName(),
                                        std::string(document->source.getText()));
  document->encoding = Encoding::html;
  HtmlReader(*document, context, {}).read();
  return document;
}

}  // namespace orrery
