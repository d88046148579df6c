#include "script/analysis/access_summary.hpp"

#include <algorithm>
#include <optional>
#include <span>
#include <utility>
#include <vector>

#include "base/strings.hpp"
#include "script/analysis/field_names.hpp"
#include "script/analysis/numeric_expressions.hpp"
#include "script/analysis/tokens.hpp"

namespace orrery::script {
namespace {

constexpr std::string_view assignmentOperators =
    "= += -= *= /= %= **= &= |= ^= <<= >>= >>>= &&= ||= ?\?= ++ -- in of";
constexpr std::string_view componentNames = "x y z w r g b a angle length width height comp array";
constexpr std::string_view mutatingMethods =
    "push pop shift unshift splice sort reverse fill copyWithin setAxis setHSV setHSVA setMatrix "
    "setTransform getTransform addRootNode";
constexpr std::string_view nameSources =
    "in keys entries ownKeys getOwnPropertyNames JSON substring substr slice split replace "
    "replaceAll match matchAll exec at charAt fromCharCode fromCodePoint unescape decodeURI "
    "decodeURIComponent normalize raw reduce reduceRight reverse join name source description "
    "message stack fields routes getFieldDefinitions getNodeName getNodeTypeName getMetaData "
    "toVRMLString toXMLString";
constexpr std::string_view evaluators = "eval Function";
constexpr std::string_view reflectiveAccess =
    "with Reflect Proxy assign defineProperty defineProperties getOwnPropertyDescriptor "
    "getOwnPropertyDescriptors __lookupGetter__ __lookupSetter__";
constexpr std::string_view prototypeAccess = "__proto__ getPrototypeOf setPrototypeOf Reflect";
constexpr std::string_view builtInClasses =
    "Object Array Function Error TypeError RangeError Number String Boolean";
constexpr std::string_view globalObjects =
    "this globalThis Browser currentScene getExecutionContext";
constexpr std::string_view nodeFinders = "getNamedNode getImportedNode getExportedNode";
constexpr std::string_view urlLoaders = "createVrmlFromURL createX3DFromURL";

std::string makeUseKey(std::string_view name) { return toLowerCase(getNameStem(name)); }

std::span<const Field> getDeclaredFields(const NodeType& scriptType) {
  return std::span(scriptType.fields).first(scriptType.behaviourFields).subspan(firstDeclaredField);
}

bool isX3dClassName(std::string_view word) {
  return FieldType::named(word) || word == "VrmlMatrix" ||
         (word.starts_with("X3D") && word != "X3DConstants");
}

/// The number of levels of a value that are objects, and so can be modified in place.
int getObjectDepth(FieldType type) {
  const bool hasRows = type.width() > 4 || type.element == Element::Image;
  return (type.multiple ? 1 : 0) + (hasRows ? 2 : type.width() > 1 ? 1 : 0);
}

/// Fills a ScriptAccessSummary from the tokens.
class AccessAnalyzer {
 public:
  AccessAnalyzer(const TokenList& tokens, const NodeType& scriptType)
      : tokens_(tokens), scriptType_(scriptType) {}

  ScriptAccessSummary analyze() && {
    for (std::size_t index = 0; index < tokens_.size(); ++index) {
      const Token& token = tokens_[index];
      if (token.isAnyOf("++ -- delete")) markOperandEnd(index + 1);
      if (token.kind == Token::Kind::word) readWord(index);
      if (token.kind == Token::Kind::string || token.kind == Token::Kind::templateText) {
        readString(index);
      }
      if (token.is("[")) readBracket(index);
    }
    resolveIndexedReceivers();
    resolveConstructibleNames();
    keepClosedReceivers();
    return summary_.mentionsAnyName ? ScriptAccessSummary::makeUnrestricted() : std::move(summary_);
  }

 private:
  [[nodiscard]] bool isPlainString(std::size_t index) const {
    return tokens_[index].kind == Token::Kind::string && !tokens_[index].text.contains('\\');
  }

  [[nodiscard]] const Field* findOwnField(std::string_view name) const {
    for (FieldIndex field = firstDeclaredField; field < scriptType_.behaviourFields; ++field) {
      if (scriptType_.fields[field].name == name) return &scriptType_.fields[field];
    }
    return nullptr;
  }

  /// Records where the operand of a prefix operator ends.
  void markOperandEnd(std::size_t start) {
    if (tokens_[start - 1].is("delete") && tokens_[start - 2].is(".")) return;
    while (tokens_[start].is("new")) ++start;
    summary_.mentionsAnyName |= tokens_[start].isAnyOf("async class");
    if (tokens_[start].is("function")) {
      // After a postfix operator, this is a declaration.
      summary_.mentionsAnyName |= tokens_[start + 1].is("(");
      return;
    }
    std::size_t end = (tokens_[start].isAnyOf("( [ {") ? tokens_[start].partner : start) + 1;
    const std::size_t primaryEnd = end;
    while (tokens_[end].isAnyOf(". [ ( ${") || tokens_[end].kind == Token::Kind::templateText) {
      end = tokens_[end].is(".")      ? end + 2
            : tokens_[end].isSyntax() ? tokens_[end].partner + 1
                                      : end + 1;
    }
    operandEnds_.insert(end);
    if (!tokens_[start].is("(") || end != primaryEnd) return;
    while (tokens_[start + 1].is("(") && tokens_[start + 1].partner + 1 == tokens_[start].partner) {
      ++start;
    }
    operandEnds_.insert(tokens_[start].partner);
  }

  /// Whether the expression that ends just before `next` is an assignment target, directly or as
  /// an element of a destructuring pattern.
  [[nodiscard]] bool isAssignedBefore(std::size_t next) const {
    constexpr int maxPatternDepth = 32;
    for (int depth = 0; depth < maxPatternDepth; ++depth) {
      if (operandEnds_.contains(next)) return true;
      while (tokens_[next].is(")") && !tokens_.isStatementHead(tokens_[next].partner)) ++next;
      if (tokens_[next].isAnyOf(assignmentOperators)) return true;
      const std::size_t opening =
          tokens_[next].is(",") ? tokens_[next].parent : tokens_[next].partner;
      if (!tokens_[next].isAnyOf(", ] }") || !tokens_[opening].isAnyOf("[ {")) return false;
      // After `}` or a contextual keyword, a bracket can start a pattern as well as an index.
      if (tokens_[opening].is("[") && isIndexBracket(opening) &&
          !tokens_[opening - 1].isAnyOf("} of yield await")) {
        return false;
      }
      next = tokens_[opening].partner + 1;
    }
    return true;
  }

  /// Whether the opening `bracket` could be a member access, and not only an array literal.
  [[nodiscard]] bool isIndexBracket(std::size_t bracket) const {
    return tokens_.canEndExpression(bracket - 1) && !tokens_.isKeyword(bracket - 1, "let");
  }

  /// Whether the identifier could be declared here, and so shadow a field of the Script.
  [[nodiscard]] bool couldBeDeclaration(std::size_t index) const {
    if (tokens_[index + 1].isAnyOf(". [")) return false;
    if (tokens_[index - 1].isAnyOf("var let const function class *") ||
        tokens_[index + 1].is("=>")) {
      return true;
    }
    const std::size_t parent = tokens_[index].parent;
    if (!tokens_[parent].is("("))
      return tokens_[index - 1].isAnyOf(", [ : ...") ||
             (tokens_[index - 1].is("{") && !tokens_[index - 2].is(")"));
    return tokens_.isStatementHead(parent) ? tokens_[index - 1].is(",")
                                           : tokens_[tokens_[parent].partner + 1].isAnyOf("{ =>");
  }

  /// Whether the token starts an entry in braces, as a key of a destructuring pattern does.
  [[nodiscard]] bool startsBracedEntry(std::size_t index) const {
    return tokens_[tokens_[index].parent].is("{") && tokens_[index - 1].isAnyOf("{ ,");
  }

  /// How the value whose expression ends just before `next` is used.
  [[nodiscard]] FieldUse findUseBefore(std::size_t next) const {
    if (tokens_[next].is("=")) return {.isAssigned = true};
    FieldUse use{.isRead = true, .escapeDepth = 0, .readsAnyElement = true};
    if (tokens_[next].is("[") && tokens_[next].partner == next + 2 &&
        tokens_[next + 1].kind == Token::Kind::number) {
      const std::string_view digits = tokens_[next + 1].text;
      const bool isDecimal = digits == "0" || (!digits.starts_with('0') && digits.size() < 10);
      if (const auto index = parseNumber(digits); index && isDecimal) {
        use.readsAnyElement = false;
        use.literalIndices.insert(static_cast<std::size_t>(std::clamp(*index, 0.0, 1e9)));
      }
    }
    if (tokens_[next].is(".") && tokens_[next + 1].is("length")) use.readsAnyElement = false;
    for (;; ++use.escapeDepth) {
      const bool isComponent = tokens_[next].is(".") && tokens_[next + 1].isAnyOf(componentNames);
      if (!isComponent && !tokens_[next].is("[")) break;
      const std::size_t end = isComponent ? next + 2 : tokens_[next].partner + 1;
      // A method receives its object.
      if (tokens_[end].is("(") || tokens_[end].kind == Token::Kind::templateText) return use;
      next = end;
    }
    use.isAssigned = isAssignedBefore(next);
    return use;
  }

  static void addUse(FieldUses& uses, std::string_view name, const FieldUse& use) {
    uses[makeUseKey(name)].merge(use);
  }

  void readWord(std::size_t index) {
    const std::string_view word = tokens_[index].text;
    if (!tokens_[index - 1].is(".")) return readIdentifier(index);
    const bool hasBareReceiver =
        tokens_[index - 2].kind == Token::Kind::word && !tokens_[index - 3].is(".");
    readProperty(word, index + 1,
                 hasBareReceiver ? summary_.usesByReceiver[std::string(tokens_[index - 2].text)]
                                 : pattern_.uses);
    if (word == "prototype") {
      summary_.inspectsClasses |= tokens_[index - 2].isAnyOf(builtInClasses) || !hasBareReceiver;
    }
  }

  void readIdentifier(std::size_t index) {
    const std::string_view word = tokens_[index].text;
    readName(word, index + 1);
    if (!tokens_[index + 1].is(".") || tokens_[index + 3].is("(")) {
      escapingNames_.emplace(getNameStem(word));
    }
    if (couldBeDeclaration(index)) shadowedNames_.emplace(word);
    if (startsBracedEntry(index) && tokens_[index + 1].isAnyOf(": , } =")) readKey(index);
    if (tokens_[index - 1].is("instanceof")) {
      summary_.inspectsClasses |= containsWord(builtInClasses, word);
    } else if (!tokens_[index + 1].is("(")) {
      summary_.inspectsClasses |= isX3dClassName(word);
    }
    if (containsWord("Browser console", word)) {
      summary_.inspectsClasses |=
          !tokens_[index + 1].is(".") ||
          (tokens_[index + 3].is("=") && !tokens_[index + 2].is("description"));
    }
  }

  /// A key of an object literal or of a destructuring pattern.
  void readKey(std::size_t index) {
    const std::string_view name = tokens_[index].text;
    // `{ name = value` also starts a block, in which the name is not a key.
    const std::size_t brace = tokens_[index].parent;
    if (tokens_[index + 1].is("=") && tokens_[brace - 1].isAnyOf(") else try do finally =>") &&
        !tokens_[tokens_[brace].partner + 1].is("=")) {
      return;
    }
    // In an object literal, `constructor: Name` is common and harmless.
    summary_.mentionsAnyName |= name == "constructor" && !tokens_[brace - 1].is("=");
    addUse(pattern_.uses, name, escapingRead);
    escapingNames_.emplace(getNameStem(name));
    if (name == "children") mayHaveOwnChildren_ = true;
  }

  void readProperty(std::string_view name, std::size_t next, FieldUses& uses) {
    readName(name, next);
    escapingNames_.emplace(getNameStem(name));
    const FieldUse use = findUseBefore(next);
    addUse(uses, name, use);
    const bool isAssigned = isAssignedBefore(next);
    pattern_.mutates |= isAssigned && containsWord(componentNames, name);
    mayHaveOwnChildren_ |= isAssigned && name == "children";
    // Any function's constructor is Function.
    summary_.mentionsAnyName |= name == "constructor" &&
                                !tokens_[next].isAnyOf("= == === != !==") &&
                                !(tokens_[next].is(".") && tokens_[next + 1].is("name"));
    summary_.inspectsClasses |= name == "constructor" || isX3dClassName(name);
  }

  /// An identifier or a property name. `next` is the index of the following token.
  void readName(std::string_view name, std::size_t next) {
    summary_.words.emplace(getNameStem(name));
    pattern_.mutates |= containsWord(mutatingMethods, name);
    const bool hasArgument = tokens_[next].is("(") && !tokens_[next + 1].is(")");
    // `normalize()` is also a method of vectors, and `toString(36)` spells any word.
    pattern_.canConstructAnyName |=
        containsWord("normalize toString", name) ? hasArgument : containsWord(nameSources, name);
    summary_.mentionsAnyName |= containsWord(evaluators, name);
    summary_.inspectsClasses |= containsWord(prototypeAccess, name);
    if (containsWord(reflectiveAccess, name)) {
      pattern_.computedUse = FieldUse::makeUnrestricted();
      pattern_.canConstructAnyName = pattern_.mutates = true;
      summary_.computesGlobalNames |= name == "Reflect";
    }
    if (containsWord(nodeFinders, name)) {
      const std::optional<std::string_view> literal = findLiteralArgument(next, 0);
      if (literal) summary_.nodeNames.emplace(*literal);
      summary_.computesNodeNames |= !literal;
      pattern_.canConstructAnyName |= !literal;
    }
    if (name == "addRoute" || name == "deleteRoute") {
      addArgumentUse(next, 1, {.isRead = true, .readsAnyElement = true});
      addArgumentUse(next, 3, {.isAssigned = true});
    }
    if (containsWord(urlLoaders, name)) addArgumentUse(next, 2, {.isAssigned = true});
  }

  void addArgumentUse(std::size_t parenthesis, int position, const FieldUse& use) {
    if (const std::optional<std::string_view> literal =
            findLiteralArgument(parenthesis, position)) {
      addUse(pattern_.uses, *literal, use);
    } else {
      pattern_.computedUse.merge(use);
      pattern_.canConstructAnyName = true;
    }
  }

  /// An argument of the call that opens at `parenthesis`, if it is a string literal.
  [[nodiscard]] std::optional<std::string_view> findLiteralArgument(std::size_t parenthesis,
                                                                    int position) const {
    if (!tokens_[parenthesis].is("(")) return std::nullopt;
    const std::size_t end = tokens_[parenthesis].partner;
    std::size_t index = parenthesis + 1;
    for (; position > 0 && index < end; ++index) {
      if (tokens_[index].is("...")) return std::nullopt;
      if (tokens_[index].is(",")) --position;
      if (tokens_[index].isAnyOf("( [ { ${")) index = tokens_[index].partner;
    }
    const bool isWholeArgument = tokens_[index + 1].is(",") || index + 1 == end;
    if (position > 0 || !isPlainString(index) || !isWholeArgument) return std::nullopt;
    return tokens_[index].text;
  }

  void readString(std::size_t index) {
    const std::string_view text = tokens_[index].text;
    if (startsBracedEntry(index) && tokens_[index + 1].is(":")) {
      readName(text, index + 1);
      readKey(index);
      if (!isPlainString(index)) pattern_.computedUse.merge(escapingRead);
    }
    pattern_.canConstructAnyName |=
        tokens_[index + 1].is("[") || tokens_[index - 1].isAnyOf("... of");
    for (std::size_t start = 0, end = 0; start < text.size(); start = end + 1) {
      end = start;
      while (end < text.size() && isWordCharacter(text[end])) ++end;
      const std::string_view word = text.substr(start, end - start);
      // A name can also be assembled around an underscore, as in 'set' + '_scale'.
      for (const std::string_view part : split(word, "_")) {
        pattern_.namePrefixes.insert(toLowerCase(part));
      }
      if (end + 1 < text.size() && text[end] == '\\') {
        // Most escapes stand for the character itself, as in '\size'.
        if (std::string_view("bfnrtv").contains(text[end + 1])) ++end;
        pattern_.canConstructAnyName |=
            text[end] == '\\' &&
            (text[end + 1] == 'x' || text[end + 1] == 'u' || isDigit(text[end + 1]));
      }
    }
  }

  void readBracket(std::size_t index) {
    const std::size_t next = tokens_[index].partner + 1;
    if (startsBracedEntry(index) && tokens_[next].is(":")) {
      pattern_.computedUse.merge(escapingRead);
      hasComputedName_ = mayHaveOwnChildren_ = pattern_.canConstructAnyName = true;
    }
    if (!isIndexBracket(index)) return;
    pattern_.mutates |= isAssignedBefore(next);
    summary_.assignsElementComponents |= tokens_[next].is("[")
                                             ? tokens_[next + 1].kind == Token::Kind::number &&
                                                   tokens_[tokens_[next].partner + 1].is("=")
                                             : tokens_[next].is(".") &&
                                                   tokens_[next + 1].isAnyOf(componentNames) &&
                                                   tokens_[next + 2].is("=");
    const bool isSingleToken = next == index + 3;
    if (isSingleToken && tokens_[index + 1].kind == Token::Kind::number) return;
    if (isSingleToken && isPlainString(index + 1)) {
      return readProperty(tokens_[index + 1].text, next, pattern_.uses);
    }
    hasComputedName_ = true;
    pattern_.mutates |= tokens_[next].is("(");
    const std::size_t receiver =
        tokens_[index - 1].is(")") ? tokens_[index - 1].partner - 1 : index - 1;
    summary_.computesGlobalNames |= tokens_[receiver].isAnyOf(globalObjects);
    callsComputedResult_ |= tokens_[next].is("(") && tokens_[tokens_[next].partner + 1].is("(");
    indexedReceivers_.emplace_back(index - 1, findUseBefore(next));
  }

  /// A computed index names a field, unless the indexed value is known not to be a node.
  void resolveIndexedReceivers() {
    if (indexedReceivers_.empty()) return;
    const NumericExpressions expressions(tokens_, getDeclaredFields(scriptType_),
                                         [&](std::size_t next) { return isAssignedBefore(next); });
    for (const bool isChildrenPass : {false, true}) {
      mayHaveOwnChildren_ |= pattern_.computedUse.isAssigned;
      for (const auto& [receiver, use] : indexedReceivers_) {
        const std::string_view name = tokens_[receiver].text;
        const bool isProperty = tokens_[receiver - 1].is(".");
        if (isChildrenPass != (isProperty && name == "children")) continue;
        const Field* field =
            isProperty || shadowedNames_.contains(name) ? nullptr : findOwnField(name);
        const bool isValue = field != nullptr && field->access != Access::inputOnly &&
                             field->type != FieldType{Element::Node, false};
        if (isChildrenPass ? !mayHaveOwnChildren_ : isValue) continue;
        pattern_.computedUse.merge(use);
        pattern_.canConstructAnyName |=
            !expressions.isNumeric(receiver + 2, tokens_[receiver + 1].partner);
      }
    }
  }

  /// A computed name can also denote a method or a global variable.
  void resolveConstructibleNames() {
    if (!hasComputedName_) return;
    for (const std::string_view method : split(mutatingMethods)) {
      pattern_.mutates |= pattern_.canConstructName(method);
    }
    if (!pattern_.computedUse.isRead) return;
    summary_.mentionsAnyName |=
        pattern_.canConstructAnyName && (summary_.computesGlobalNames || callsComputedResult_);
    const std::size_t minPrefixLength = summary_.computesGlobalNames ? 1 : 4;
    const auto canConstruct = [&](std::string_view name) {
      const std::string lowerName = toLowerCase(name);
      return std::ranges::any_of(pattern_.namePrefixes, [&](const std::string& prefix) {
        return prefix.size() >= minPrefixLength && lowerName.starts_with(prefix);
      });
    };
    summary_.mentionsAnyName |= canConstruct("constructor") || canConstruct("eval");
    if (!summary_.mentions(globalObjects)) return;
    for (const std::string_view name :
         split("Function Browser currentScene getExecutionContext getNamedNode getImportedNode "
               "getExportedNode rootNodes getRootNodes addRootNode removeRootNode replaceWorld "
               "routes addRoute deleteRoute createNode createProto createVrmlFromString "
               "createX3DFromString createVrmlFromURL createX3DFromURL")) {
      summary_.mentionsAnyName |= canConstruct(name);
    }
  }

  void keepClosedReceivers() {
    std::erase_if(summary_.usesByReceiver, [&](const auto& entry) {
      const Field* field = findOwnField(entry.first);
      const bool isClosed = field != nullptr && field->type == FieldType{Element::Node, false} &&
                            !escapingNames_.contains(getNameStem(entry.first)) &&
                            !pattern_.computedUse.isRead;
      if (!isClosed) {
        for (const auto& [name, use] : entry.second) pattern_.uses[name].merge(use);
      }
      return !isClosed;
    });
  }

  static inline const FieldUse escapingRead{
      .isRead = true, .escapeDepth = 0, .readsAnyElement = true};

  const TokenList& tokens_;
  const NodeType& scriptType_;
  ScriptAccessSummary summary_;
  AccessPattern& pattern_ = summary_.pattern;
  std::set<std::size_t> operandEnds_;
  /// Names whose values may be used other than to access a field.
  WordSet escapingNames_;
  WordSet shadowedNames_;
  /// The token before each computed index, and the use of the indexed element.
  std::vector<std::pair<std::size_t, FieldUse>> indexedReceivers_;
  bool hasComputedName_ = false;
  bool callsComputedResult_ = false;  ///< As in `f[name](code)()`.
  /// An object other than a node may have a `children` property.
  bool mayHaveOwnChildren_ = false;
};

}  // namespace

void FieldUse::merge(const FieldUse& other) {
  isRead |= other.isRead;
  isAssigned |= other.isAssigned;
  escapeDepth = std::min(escapeDepth, other.escapeDepth);
  readsAnyElement |= other.readsAnyElement;
  literalIndices.insert(other.literalIndices.begin(), other.literalIndices.end());
}

FieldUse FieldUse::makeUnrestricted() {
  return {.isRead = true, .isAssigned = true, .escapeDepth = 0, .readsAnyElement = true};
}

bool AccessPattern::canConstructName(std::string_view name) const {
  if (canConstructAnyName) return true;
  const std::string stem =
      makeUseKey(name.substr(std::min(name.find_first_not_of('_'), name.size())));
  for (std::size_t length = 1; length <= stem.size(); ++length) {
    if (namePrefixes.contains(std::string_view(stem).substr(0, length))) return true;
  }
  return false;
}

FieldUse AccessPattern::getUse(const Field& field, const FieldUses& namedUses) const {
  FieldUse use;
  for (const std::string_view name : {field.name, field.synonym}) {
    if (name.empty()) continue;
    if (const auto named = namedUses.find(makeUseKey(name)); named != namedUses.end()) {
      use.merge(named->second);
    }
    if ((computedUse.isRead || computedUse.isAssigned) && canConstructName(name)) {
      use.merge(computedUse);
    }
  }
  return use;
}

bool AccessPattern::couldWrite(const FieldUse& use, FieldType type) const {
  return use.isAssigned || (mutates && use.escapeDepth < getObjectDepth(type));
}

ScriptAccessSummary ScriptAccessSummary::analyze(std::string_view code,
                                                 const NodeType& scriptType) {
  const std::optional<TokenList> tokens = TokenList::tokenize(code);
  return tokens ? AccessAnalyzer(*tokens, scriptType).analyze() : makeUnrestricted();
}

ScriptAccessSummary ScriptAccessSummary::makeForeign() {
  return {.pattern = {.computedUse = FieldUse::makeUnrestricted(),
                      .mutates = true,
                      .canConstructAnyName = true},
          .isForeign = true};
}

ScriptAccessSummary ScriptAccessSummary::makeUnrestricted() {
  return {.pattern = makeForeign().pattern,
          .computesNodeNames = true,
          .computesGlobalNames = true,
          .mentionsAnyName = true,
          .inspectsClasses = true};
}

bool ScriptAccessSummary::mentions(std::string_view names) const {
  return mentionsAnyName || std::ranges::any_of(split(names), [&](std::string_view name) {
           return words.contains(getNameStem(name));
         });
}

bool ScriptAccessSummary::couldCreateNodes() const {
  return mentions(urlLoaders) ||
         mentions(
             "createNode createProto newInstance createVrmlFromString createX3DFromString SFNode");
}

bool ScriptAccessSummary::couldChangeRoots() const {
  const auto use = pattern.uses.find("rootnodes");
  return mentions("replaceWorld addRootNode removeRootNode") ||
         (pattern.mutates && mentions("rootNodes getRootNodes")) ||
         (use != pattern.uses.end() && use->second.isAssigned);
}

bool ScriptAccessSummary::couldObtainNodes(const NodeType& scriptType) const {
  return couldCreateNodes() || couldChangeRoots() || mentions(nodeFinders) ||
         mentions("rootNodes getRootNodes routes") ||
         std::ranges::any_of(getDeclaredFields(scriptType), [](const Field& field) {
           return field.type.element == Element::Node;
         });
}

}  // namespace orrery::script
