// X3D's Classic encoding (ISO/IEC 19776-2) and VRML97. The syntax of a value determines its end,
// so no node tables are needed. Open constructs are on an explicit stack, so there is no recursion.
#include <fmt/format.h>

#include <algorithm>

#include "base/strings.hpp"
#include "formats/classic/classic_lexer.hpp"
#include "formats/document_builder.hpp"
#include "formats/readers.hpp"
#include "scene/parse_value.hpp"

namespace orrery {
namespace {

class ClassicReader {
 public:
  explicit ClassicReader(Document& document)
      : document_(document),
        source_(document.source),
        lexer_(document.source),
        builder_(document) {}

  void read() {
    readHeader();
    while (!open_.empty() || lexer_.peek() != 0) {
      if (open_.empty()) {
        if (!readHeadStatement()) readStatementOrNode({});
      } else if (lexer_.peek() == 0) {
        lexer_.fail(fmt::format("'{}' to match the bracket on line {}",
                                getClosingBracket(open_.back().context),
                                source_.getLocation(open_.back().offset).line));
      } else if (lexer_.consume(getClosingBracket(open_.back().context))) {
        closeLevel();
      } else {
        readLevelContent(open_.back());
      }
    }
  }

 private:
  enum class Context : std::uint8_t { node, list, interface, externalInterface, body };

  struct Level {
    Context context;
    std::uint32_t offset;
    Span field{};
  };

  static char getClosingBracket(Context context) {
    return context == Context::node || context == Context::body ? '}' : ']';
  }

  void readHeader() {
    const std::string_view text = trimWhitespace(source_.getText());
    const auto words = split(text.substr(0, text.find_first_of("\r\n")));
    if (equalIgnoringCase(words.front(), "#VRML")) {
      builder_.setVersion("2.0");
    } else if (words.size() > 1) {
      builder_.setVersion(words[1].substr(1));
    }
  }

  bool readHeadStatement() {
    const std::uint32_t offset = lexer_.getOffset();
    if (lexer_.consume("PROFILE")) {
      document_.profile = source_[lexer_.consumeWord("a profile")];
    } else if (lexer_.consume("COMPONENT")) {
      const std::string_view component = source_[lexer_.consumeWord("a component")];
      const std::size_t colon = component.find(':');
      if (colon == std::string_view::npos) lexer_.expect(':', "and a level");
      const bool hasLevel = colon != std::string_view::npos && isDigit(component.back());
      builder_.addComponent(component.substr(0, colon), hasLevel
                                                            ? component.substr(colon + 1)
                                                            : source_[lexer_.consumeLiterals()]);
    } else if (lexer_.consume("META")) {
      const Value name = readString();
      builder_.addMetadata(name.string(), readString().string());
    } else if (lexer_.consume("UNIT")) {
      const Span category = lexer_.consumeWord("a unit category");
      lexer_.consumeWord("the name of a unit");
      builder_.setUnit(category, lexer_.consumeWord("a conversion factor", true), offset);
    } else {
      return false;
    }
    return true;
  }

  Value readString() {
    std::optional<ValueProblem> ignored;
    return parseValue(source_[lexer_.consumeLiterals()], {Element::String, false},
                      Encoding::classic, ignored)
        .value_or(Value());
  }

  void readLevelContent(Level level) {
    switch (level.context) {
      case Context::node:
        if (!readStatement()) readField();
        break;
      case Context::list:
      case Context::body: readStatementOrNode(level.field); break;
      case Context::interface:
      case Context::externalInterface: {
        const Span access = lexer_.consumeWord("a field declaration or ']'");
        readDeclaration(access, level.context == Context::interface);
      }
    }
  }

  void closeLevel() {
    const Context context = open_.back().context;
    open_.pop_back();
    if (context != Context::list && context != Context::body) builder_.endNode();
    if (context == Context::interface) {
      open_.push_back({Context::body, lexer_.getOffset()});
      lexer_.expect('{', "to begin the PROTO's body");
    } else if (context == Context::externalInterface) {
      builder_.setExternalUrl(lexer_.consume('[') ? lexer_.consumeLiteralsToBracket()
                                                  : lexer_.consumeLiterals());
    }
    if (context == Context::body || context == Context::externalInterface) {
      builder_.endPrototype(lexer_.getOffset() - 1);
    }
  }

  void readStatementOrNode(Span container) {
    if (!readStatement()) readNode(container);
  }

  bool readStatement() {
    const std::uint32_t offset = lexer_.getOffset();
    if (lexer_.consume("ROUTE")) {
      const auto [fromNode, fromField] = readDottedName("NODE.FIELD");
      if (!lexer_.consume("TO")) lexer_.fail("TO");
      const auto [toNode, toField] = readDottedName("NODE.FIELD");
      builder_.addRoute({offset, fromNode, fromField, toNode, toField});
    } else if (lexer_.consume("PROTO")) {
      beginPrototype(Context::interface, offset);
    } else if (lexer_.consume("EXTERNPROTO")) {
      beginPrototype(Context::externalInterface, offset);
    } else if (lexer_.consume("IMPORT")) {
      const auto [inlineName, exportedName] = readDottedName("INLINE.NAME");
      builder_.addImport({offset, inlineName, exportedName},
                         lexer_.consume("AS") ? lexer_.consumeWord("a name") : Span{});
    } else if (lexer_.consume("EXPORT")) {
      const Span local = lexer_.consumeWord("a name");
      builder_.addExport(
          {offset, local, lexer_.consume("AS") ? lexer_.consumeWord("a name") : local});
    } else {
      return false;
    }
    return true;
  }

  /// Exporters write dots in DEF names, contrary to the standard, so the last dot is the separator.
  std::pair<Span, Span> readDottedName(std::string_view what) {
    Span first = lexer_.consumeWord(what, true);
    const std::size_t dot = source_[first].rfind('.');
    if (dot == std::string_view::npos || lexer_.peek() == '.') {
      lexer_.expect('.', fmt::format("in {}", what));
      return {first, lexer_.consumeWord(what)};
    }
    const auto length = static_cast<std::uint32_t>(dot);
    const Span second{first.offset + length + 1, first.size - length - 1};
    first.size = length;
    return {first, second.empty() ? lexer_.consumeWord(what) : second};
  }

  void beginPrototype(Context context, std::uint32_t offset) {
    builder_.beginPrototype(offset, lexer_.consumeWord("the name of the PROTO"));
    open_.push_back({context, lexer_.getOffset()});
    lexer_.expect('[', "to begin the interface");
  }

  void readNode(Span container) {
    NodeSyntax node{
        .offset = lexer_.getOffset(), .typeName = {}, .name = {}, .container = container};
    if (lexer_.consume("NULL")) return;
    if (lexer_.consume("USE")) {
      node.form = NodeSyntax::Form::use;
      node.name = lexer_.consumeWord("a name after USE", true);
      builder_.beginNode(node);
      builder_.endNode();
      return;
    }
    if (lexer_.consume("DEF")) node.name = lexer_.consumeWord("a name after DEF", true);
    if (lexer_.isAtLiteral() && !isDigit(lexer_.peek())) lexer_.fail("a node");
    node.typeName = lexer_.consumeWord("a node");
    open_.push_back({Context::node, node.offset});
    lexer_.expect('{', fmt::format("after '{}'", truncateText(source_[node.typeName])));
    builder_.beginNode(node);
  }

  void readField() {
    if (lexer_.isAtLiteral()) lexer_.fail("a field name or '}'");
    const Span name = lexer_.consumeWord("a field name or '}'");
    if (lexer_.peek() == '{' || source_[name] == "DEF" || source_[name] == "USE") {
      builder_.fail(name.offset, "a node here must follow a field name",
                    "children go between 'children [' and ']'; or is a '}' missing above?");
    }
    if (startsDeclaration(name)) {
      readDeclaration(name, true);
    } else {
      readValue(name);
    }
  }

  /// Scripts and shaders declare fields. A PROTO may have a field that is named `field`.
  [[nodiscard]] bool startsDeclaration(Span keyword) {
    if (!parseAccess(source_[keyword])) return false;
    if (equalIgnoringCase(source_[builder_.getOpenNode().typeName], "Script")) return true;
    const std::string_view next = source_.getText().substr(lexer_.getOffset(), 16);
    return FieldType::named(next.substr(0, next.find_first_of(" \t\r\n,"))).has_value();
  }

  void readDeclaration(Span access, bool withValue) {
    const std::optional<Access> kind = parseAccess(source_[access]);
    if (!kind) {
      builder_.fail(access.offset,
                    fmt::format("expected a field declaration, but found '{}'",
                                truncateText(source_[access])),
                    "one starts with its access type, such as inputOutput or exposedField");
    }
    const Span type = lexer_.consumeWord("a field type");
    const Span name = lexer_.consumeWord("a field name");
    builder_.declareField(name, type, access);
    // Authors omit the value in an interface, and the next declaration follows.
    const std::string_view next = source_.getText().substr(lexer_.getOffset(), 16);
    if (parseAccess(next.substr(0, next.find_first_of(" \t\r\n"))) || lexer_.peek() == ']') return;
    if (withValue && (*kind == Access::initializeOnly || *kind == Access::inputOutput)) {
      readValue(name);
    } else if (lexer_.consume("IS")) {
      builder_.addInitializer(name, lexer_.consumeWord("a field name after IS"),
                              FieldInitializer::Kind::link);
    }
  }

  void readValue(Span name) {
    const std::uint32_t offset = lexer_.getOffset();
    if (lexer_.consume("IS")) {
      builder_.addInitializer(name, lexer_.consumeWord("a field name after IS"),
                              FieldInitializer::Kind::link);
    } else if (lexer_.consume('[')) {
      if (lexer_.isAtLiteral() || lexer_.peek() == ']') {
        builder_.addInitializer(name, lexer_.consumeLiteralsToBracket(),
                                FieldInitializer::Kind::text);
      } else {
        builder_.addInitializer(name, {offset, 0}, FieldInitializer::Kind::nodes);
        open_.push_back({Context::list, offset, name});
      }
    } else if (lexer_.isAtLiteral()) {
      builder_.addInitializer(name, lexer_.consumeLiterals(), FieldInitializer::Kind::text);
    } else {
      if (lexer_.peek() == '}') lexer_.fail(fmt::format("a value for '{}'", source_[name]));
      builder_.addInitializer(name, {offset, 0}, FieldInitializer::Kind::nodes);
      readNode(name);
    }
  }

  Document& document_;
  const Source& source_;
  ClassicLexer lexer_;
  DocumentBuilder builder_;
  std::vector<Level> open_;
};

}  // namespace

void readClassic(Document& document) { ClassicReader(document).read(); }

}  // namespace orrery
