#include "formats/html/page_scripts.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <map>
#include <set>
#include <string>

#include "base/limits.hpp"
#include "base/strings.hpp"
#include "formats/html/style_sheet.hpp"
#include "io/text_file.hpp"
#include "io/url.hpp"

namespace orrery {
namespace {

constexpr std::string_view rowTypeNames =
    "Transform MatrixTransform Billboard Inline HAnimJoint GeoLocation GeoTransform CADPart ROUTE";
constexpr std::string_view insertingMethods = "appendChild append prepend insertBefore removeChild";

/// The scene nodes that an expression may evaluate to. Without names, it is no existing node.
struct Targets {
  std::set<std::string_view> names{};  ///< `id` or DEF.
  bool isUnknown = false;
};

/// A write to `field` of `targets`, as in PageWrite.
struct FieldWrite {
  std::size_t token;
  Targets targets;
  std::string_view field;
};

/// The `id` or DEF in a CSS selector such as `#Earth` or `transform[DEF='Earth']`.
std::string_view getSelectedName(std::string_view selector) {
  const std::size_t start = selector.find_last_of("#=");
  if (start == std::string_view::npos || selector.contains(',')) return {};
  const std::vector<std::string_view> words = split(selector.substr(start + 1), " '\"\\]>");
  const bool isName =
      selector[start] == '#' || toLowerCase(selector).contains("def=") || selector.contains("[id=");
  return isName && words.size() == 1 ? words[0] : std::string_view();
}

class WriteFinder {
 public:
  explicit WriteFinder(const PageTokens& tokens) : tokens_(tokens) {
    for (std::size_t i = 0; i < tokens.size(); ++i) {
      if (tokens.isName(i) && tokens.matches(i + 1, "=")) {
        assignments_[tokens[i].text].push_back(tokens.findExpressionEnd(i + 2) - 1);
      }
      hasGenericSetter_ |= isListed(tokens[i].text, "setAttribute setFieldValue attr") &&
                           tokens.matches(i + 1, "(") && tokens.isName(i + 2) &&
                           tokens.matches(i + 3, ",");
      const bool endsParameters =
          tokens.matches(i, ")") &&
          (tokens.matches(i + 1, "=>") || tokens.matches(tokens[i].partner - 1, "function") ||
           tokens.matches(tokens[i].partner - 2, "function"));
      for (std::size_t k = i - 1; endsParameters && (tokens.isName(k) || tokens.matches(k, ","));
           --k) {
        parameters_.insert(tokens[k].text);
      }
    }
  }

  /// The write whose method or property name is the token at `index`, if any.
  std::optional<FieldWrite> findWrite(std::size_t index) {
    if (!tokens_.isName(index) || !tokens_.matches(index - 1, ".")) return std::nullopt;
    const std::string_view member = tokens_[index].text;
    if (std::optional<FieldWrite> write = findHierarchyChange(index)) return write;
    if (tokens_.matches(index - 2, "style") && tokens_.matches(index + 1, "=")) {
      const bool isTransform = toLowerCase(member).ends_with("transform");
      return FieldWrite{
          index, {isTransform ? resolveTargets(index - 4).names : Targets().names}, "translation"};
    }
    if (tokens_.matches(index + 1, "(")) {
      const bool isSetter = isListed(member, "setAttribute setFieldValue attr prop");
      const bool hasLiteral = tokens_.isString(index + 2) && !tokens_.matches(index + 3, "+");
      if (isSetter ? hasLiteral && !tokens_.matches(index + 3, ",") : member != "requestFieldRef") {
        return std::nullopt;
      }
      return FieldWrite{index, resolveTargets(index - 2),
                        hasLiteral ? tokens_[index + 2].text : ""};
    }
    // `node.translation = v`, or `node.translation.x += 1`.
    const std::string_view next = tokens_[index + (tokens_.matches(index + 1, ".") ? 3 : 1)].text;
    if (!isListed(next, "= += -= *= /=")) return std::nullopt;
    Targets targets = resolveTargets(index - 2);
    // Ordinary objects have properties with the names of most fields.
    targets.isUnknown = targets.isUnknown && isListed(member, "translation rotation") &&
                        !tokens_.matches(index - 2, "this");
    return FieldWrite{index, std::move(targets), member};
  }

  /// Whether the token at `index` is a string from which the code creates a row or a ROUTE.
  [[nodiscard]] bool createsRow(std::size_t index) const {
    if (!tokens_.isString(index)) return false;
    const std::string_view text = tokens_[index].text;
    if (isListed(tokens_[index - 2].text, "createElement createNode append insert") ||
        tokens_.matches(index - 4, "createElementNS")) {
      if (isListed(text.substr(text.find(':') + 1), rowTypeNames)) return true;
    }
    for (std::size_t tag = text.find('<'); tag != std::string_view::npos;
         tag = text.find('<', tag + 1)) {
      const std::string_view name = text.substr(tag + 1, 20);
      if (isListed(name.substr(0, name.find_first_of(" \t\r\n/>")), rowTypeNames)) return true;
    }
    return false;
  }

  /// The write whose arguments start at `index`, if they are literals as in
  /// `set('Earth', 'rotation', r)`, and some function could pass them to `setAttribute`.
  [[nodiscard]] std::optional<FieldWrite> findIndirectWrite(std::size_t index) const {
    if (!hasGenericSetter_ || !tokens_.isString(index) || !tokens_.matches(index + 1, ",") ||
        !tokens_.isString(index + 2) || !tokens_.matches(index + 3, ",")) {
      return std::nullopt;
    }
    return FieldWrite{index, {{tokens_[index].text}}, tokens_[index + 2].text};
  }

 private:
  /// A call that copies, moves or removes an element that is known by name.
  std::optional<FieldWrite> findHierarchyChange(std::size_t index) {
    if (!tokens_.matches(index + 1, "(")) return std::nullopt;
    const std::string_view method = tokens_[index].text;
    const bool isInsertion = isListed(method, insertingMethods);
    const bool hasArgument = !tokens_.matches(index + 2, ")");
    if (!isInsertion && !isListed(method, "cloneNode clone") &&
        (hasArgument || !isListed(method, "remove detach"))) {
      return std::nullopt;
    }
    const std::size_t last = isInsertion ? tokens_.findExpressionEnd(index + 2) - 1 : index - 2;
    return FieldWrite{index, {resolveTargets(last).names}, PageWrite::parentFieldName};
  }

  /// `last` is the last token of the expression.
  Targets resolveTargets(std::size_t last, std::size_t depth = 0) {
    constexpr std::size_t maxDepth = 50;
    if (depth > maxDepth || last >= tokens_.size()) return {.isUnknown = true};
    const PageToken& token = tokens_[last];
    if (tokens_.matches(last, "]") && token.partner + 2 == last) {
      // An element of a jQuery result, or of an array.
      if (tokens_.matches(token.partner - 1, ")"))
        return resolveTargets(token.partner - 1, depth + 1);
    } else if (tokens_.matches(last, ")")) {
      return resolveCall(token.partner, depth);
    } else if (tokens_.matches(last, "}") || isListed(token.text, "null undefined style dataset")) {
      return {};
    } else if (isListed(token.text, "_x3domNode _vf")) {
      return resolveTargets(last - 2, depth + 1);
    } else if (tokens_.isName(last)) {
      return resolveVariable(token.text, depth);
    }
    return {.isUnknown = true};
  }

  Targets resolveCall(std::size_t parenthesis, std::size_t depth) {
    const std::string_view function = tokens_[parenthesis - 1].text;
    const bool hasLiteral = tokens_.isString(parenthesis + 1) &&
                            tokens_.matches(parenthesis + 2, ")") &&
                            !tokens_[parenthesis + 1].text.contains("${");
    std::string_view name;
    if (isListed(function, "createElement createElementNS createNode cloneNode")) return {};
    if (isListed(function, "attr prop css style transition duration ease delay get")) {
      return resolveTargets(parenthesis - 3, depth + 1);
    }
    if (hasLiteral && isListed(function, "getElementById getNamedNode")) {
      name = tokens_[parenthesis + 1].text;
    } else if (hasLiteral && isListed(function, "$ jQuery querySelector select find")) {
      name = getSelectedName(tokens_[parenthesis + 1].text);
    }
    return name.empty() ? Targets{.isUnknown = true} : Targets{{name}};
  }

  /// The union over all assignments to the name, in any scope.
  Targets resolveVariable(std::string_view name, std::size_t depth) {
    const auto [entry, isNew] = variables_.try_emplace(name, Targets{.isUnknown = true});
    const auto assignments = assignments_.find(name);
    if (!isNew || assignments == assignments_.end()) return entry->second;
    Targets result{.isUnknown = parameters_.contains(name)};
    for (const std::size_t last : assignments->second) {
      const Targets assigned = resolveTargets(last, depth + 1);
      result.isUnknown = result.isUnknown || assigned.isUnknown;
      result.names.insert_range(assigned.names);
      constexpr std::size_t maxNameCount = 100;
      if (result.names.size() > maxNameCount) return entry->second;
    }
    return entry->second = result;
  }

  const PageTokens& tokens_;
  std::map<std::string_view, std::vector<std::size_t>> assignments_;
  std::set<std::string_view> parameters_;
  std::map<std::string_view, Targets> variables_;
  bool hasGenericSetter_ = false;  ///< As in `element.setAttribute(name, value)`.
};

}  // namespace

void PageScripts::addCode(Span code) {
  if (!code.empty()) units_.push_back({&document_.source, code});
}

void PageScripts::addFile(Span urlSpan) {
  const std::string_view url = document_.source[urlSpan];
  // These write fields only when the page's own code calls them.
  const std::string fileName = toLowerCase(url.substr(url.rfind('/') + 1));
  for (const std::string_view library :
       {"x3dom", "x_ite", "cobweb", "jquery", "d3.", "bootstrap", "dat.gui", "three", "ammo"}) {
    if (fileName.starts_with(library)) return;
  }
  if (const std::optional<CodeUnit> unit = readFile(url)) {
    units_.push_back(*unit);
  } else if (!isNetworkUrl(url)) {
    document_.warnings.push_back(
        {Severity::warning, "missing-script", document_.source.getLocation(urlSpan.offset),
         fmt::format("'{}' cannot be read, so it is unknown whether it moves the scene",
                     truncateText(url)),
         "--url-map PREFIX=DIRECTORY locates it"});
  }
}

std::optional<PageScripts::CodeUnit> PageScripts::readFile(std::string_view url) {
  const auto path = resolveUrl(url, document_.source.getName(), urlMap_);
  if (!path) return std::nullopt;
  if (std::ranges::contains(document_.referencedFiles, *path))
    return CodeUnit{&document_.source, {}};
  document_.referencedFiles.push_back(*path);
  const Source& file = *files_.emplace_back(
      std::make_unique<Source>(path->string(), toUtf8(readBytes(*path), path->string())));
  return CodeUnit{&file, {0, static_cast<std::uint32_t>(file.getText().size())}};
}

void PageScripts::addStyleSheet(Span text) { styleSheets_.push_back({&document_.source, text}); }

void PageScripts::addStyleSheetFile(std::string_view url) {
  if (const std::optional<CodeUnit> unit = readFile(url)) styleSheets_.push_back(*unit);
}

void PageScripts::addEventHandler(std::string_view elementName, std::string_view event, Span code) {
  if (!isUserEvent(event) &&
      !isListed(elementName, "TouchSensor PlaneSensor CylinderSensor SphereSensor")) {
    addCode(code);
  }
}

void PageScripts::analyze() {
  PageTokens tokens;
  std::size_t codeBytes = 0;
  for (std::uint32_t i = 0; i < units_.size(); ++i) {
    const auto [source, code] = units_[i];
    codeBytes += code.size;
    if (codeBytes > limits::maxHtmlBytes) {
      throw Error(
          "limit",
          fmt::format("the page has more than {} MiB of JavaScript", limits::maxHtmlBytes >> 20U),
          {source->getName(), source->getLineNumber(code.offset), 1});
    }
    tokens.append((*source)[code], i);
  }
  const auto locate = [&](std::size_t index) {
    const auto [source, code] = units_[tokens[index].unit];
    const auto offset =
        static_cast<std::uint32_t>(tokens[index].text.data() - (*source)[code].data());
    return source->getLocation(code.offset + offset);
  };

  const std::vector<bool> isAutomatic = tokens.findAutomaticCode();
  WriteFinder finder(tokens);
  std::map<std::pair<std::string, std::string>, Location> writes;
  bool hasCreatedRow = false;
  for (std::size_t i = 0; i < tokens.size(); ++i) {
    if (!isAutomatic[i]) continue;
    if (!hasCreatedRow && finder.createsRow(i)) {
      hasCreatedRow = true;
      document_.errors.push_back(
          {Severity::error, "page-script", locate(i),
           "the page's JavaScript creates rows or ROUTEs, and orrery does not run it",
           "--keep-going plays the scene as it is written"});
    }
    std::optional<FieldWrite> write = finder.findWrite(i);
    if (!write) write = finder.findIndirectWrite(i);
    if (!write) continue;
    if (write->targets.isUnknown && !write->field.empty()) write->targets.names = {""};
    for (const std::string_view name : write->targets.names) {
      const auto [entry, isNew] =
          writes.try_emplace({std::string(name), std::string(write->field)});
      if (isNew) entry->second = locate(i);
    }
  }
  for (const auto& [source, text] : styleSheets_) {
    for (const std::string_view selector : findTransformedSelectors((*source)[text])) {
      const auto offset = static_cast<std::uint32_t>(selector.data() - (*source)[text].data());
      document_.pageTransforms.push_back(
          {std::string(selector), source->getLocation(text.offset + offset)});
    }
  }
  // This invalidates the tokens.
  for (auto& [target, location] : writes) {
    document_.pageWrites.push_back(
        {document_.source.addDecoded(target.first, 0), target.second, std::move(location)});
  }
}

}  // namespace orrery
