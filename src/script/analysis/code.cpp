#include "script/analysis/code.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <array>

#include "base/escape.hpp"
#include "base/strings.hpp"
#include "io/text_file.hpp"
#include "io/url.hpp"

namespace orrery::script {
namespace {

/// The text up to and including "ecmascript:" or the like, if it starts with that.
std::string_view findScheme(std::string_view text) {
  const std::size_t start = std::min(text.find_first_not_of(" \t\r\n"), text.size());
  for (const std::string_view scheme : {"ecmascript:", "javascript:", "vrmlscript:"}) {
    if (equalIgnoringCase(text.substr(start, scheme.size()), scheme)) {
      return text.substr(0, start + scheme.size());
    }
  }
  return {};
}

bool hasCodeExtension(std::string_view url) {
  const std::string name = toLowerCase(trimWhitespace(url.substr(0, url.find_first_of("?#"))));
  return std::ranges::any_of(std::array{".js", ".es", ".ecmascript", ".vs"},
                             [&](const char* extension) { return name.ends_with(extension); });
}

/// The first URL that is code, or that resolves to a file of code.
struct CodeUrl {
  std::string text;
  std::filesystem::path file;
};

std::optional<CodeUrl> selectUrl(const SceneGraph& graph, FieldRef urls) {
  const auto written = graph.findValueSyntax(urls);
  const Value value = graph.parseInitialValue(urls);
  for (const std::string& url : value.strings()) {
    if (!findScheme(url).empty()) return CodeUrl{url, {}};
    if (isDataUrl(url) && toLowerCase(url.substr(0, url.find(','))).contains("script")) {
      if (const auto code = decodeDataUrl(url)) return CodeUrl{sanitizeUtf8(*code), {}};
    }
    if (!written || !hasCodeExtension(url)) continue;
    for (const NodeId baseNode : {written->node, urls.node}) {
      if (auto file = resolveUrl(url, graph.getDocument(baseNode).source.getName(), graph.urlMap)) {
        return CodeUrl{url, std::move(*file)};
      }
    }
  }
  return std::nullopt;
}

Code readCodeFile(const std::filesystem::path& file) {
  Code code;
  code.file = file;
  try {
    const std::string name = getDisplayName(file);
    code.fileSource = std::make_shared<Source>(name, toUtf8(readBytes(file), name));
  } catch (const Error& error) {
    code.problem = error.diagnostics().front();
    return code;
  }
  code.source = code.fileSource.get();
  code.offset = findScheme(code.source->getText()).size();
  code.text = code.source->getText().substr(code.offset);
  return code;
}

Code makeEmbeddedCode(const SceneGraph& graph, const ValueSyntax& written, std::string_view text) {
  Code code;
  const std::string_view scheme = findScheme(text);
  code.text = text.substr(scheme.size());
  code.source = &graph.getDocument(written.node).source;
  code.offset = written.initializer->kind == FieldInitializer::Kind::text
                    ? code.source->getOrigin(written.initializer->value.offset)
                    : graph.getSyntax(written.node).offset;
  const std::size_t start = code.source->getText().find(trimWhitespace(scheme), code.offset);
  if (start != std::string_view::npos) code.offset = start + trimWhitespace(scheme).size();
  return code;
}

Diagnostic describeUnusableUrl(const SceneGraph& graph, FieldRef fieldRef, std::string_view url) {
  const std::string subject = graph.describeNode(fieldRef.node);
  if (!hasCodeExtension(url)) {
    const std::string_view text = trimWhitespace(url);
    const std::string_view firstLine = text.substr(0, text.find_first_of("\r\n"));
    return {Severity::error, "script-language", graph.getLocation(fieldRef),
            fmt::format("{} is not ECMAScript, the only language that orrery runs: '{}'", subject,
                        truncateText(firstLine)),
            "code starts with 'ecmascript:', or is in a .js file"};
  }
  return {Severity::error, "missing-script", graph.getLocation(fieldRef),
          fmt::format("{} cannot read '{}'", subject, url),
          isNetworkUrl(url) ? networkMappingHelp : ""};
}

/// The length of the line break that `text` starts with, which XML may write as a reference.
std::size_t measureLineBreak(std::string_view text) {
  for (const std::string_view form : {"\r\n", "\n", "\r", "&#10;", "&#xA;", "&#xa;", "&#x0A;"}) {
    if (text.starts_with(form)) return form.size();
  }
  return 0;
}

}  // namespace

Location Code::locate(std::uint32_t line) const {
  const std::string_view all = source->getText();
  std::size_t position = offset;
  while (line > 1 && position < all.size()) {
    const std::size_t length = measureLineBreak(all.substr(position));
    position += std::max<std::size_t>(length, 1);
    if (length != 0) --line;
  }
  return source->getLocation(
      static_cast<std::uint32_t>(std::min(all.find_first_not_of(" \t", position), all.size())));
}

Code findCode(const SceneGraph& graph, NodeId script) {
  const FieldRef urls{script, graph.getType(script).find("url")};
  if (const std::optional<CodeUrl> selected = selectUrl(graph, urls)) {
    return selected->file.empty()
               ? makeEmbeddedCode(graph, *graph.findValueSyntax(urls), selected->text)
               : readCodeFile(selected->file);
  }
  const FieldRef content{script, graph.getType(script).find("sourceCode")};
  if (const auto written = graph.findValueSyntax(content)) {
    const Value text = graph.parseInitialValue(content);
    if (!trimWhitespace(text.string()).empty())
      return makeEmbeddedCode(graph, *written, text.string());
  }
  Code code;
  const Value urlList = graph.parseInitialValue(urls);
  for (const std::string& url : urlList.strings()) {
    if (!code.problem && !trimWhitespace(url).empty())
      code.problem = describeUnusableUrl(graph, urls, url);
  }
  return code;
}

}  // namespace orrery::script
