#include "tools/inspect/formatting.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>

#include "base/strings.hpp"

namespace orrery {

std::string formatShort(double number) {
  const double size = std::abs(number);
  if (size == 0) return "0";
  return size >= 1e5 && size < 1e15 ? fmt::format("{}", std::round(number * 1000) / 1000)
                                    : fmt::format("{:.6g}", number);
}

std::string formatShort(std::span<const double> numbers) {
  double largest = 0;
  for (const double number : numbers) largest = std::max(largest, std::abs(number));
  const double noise = std::min(1e-14 * largest, 1e-9);
  std::string text;
  for (const double number : numbers) {
    if (!text.empty()) text += ' ';
    text += formatShort(std::abs(number) < noise ? 0 : number);
  }
  return text;
}

std::string formatShort(const glm::dvec3& vector) {
  return formatShort(std::array{vector.x, vector.y, vector.z});
}

std::string formatShort(const SceneGraph& graph, FieldRef fieldRef, const Value& value) {
  constexpr std::size_t maxElementCount = 4;
  const FieldType type = graph.getField(fieldRef).type;
  const bool isText = type.element == Element::String;
  const std::size_t width = std::max<std::size_t>(type.width(), 1);
  const std::size_t count = isText ? value.strings().size() : value.numbers().size() / width;
  const auto element = [&](std::size_t i) -> std::string {
    if (isText) return fmt::format("{:?}", truncateText(value.strings()[i]));
    const auto numbers = value.numbers().subspan(i * width, width);
    if (type.element == Element::Bool) return numbers[0] != 0 ? "true" : "false";
    if (type.element != Element::Node) return formatShort(numbers);
    return findNodeName(graph, numbers[0]).value_or("NULL");
  };
  if (!type.multiple && count == 1) return element(0);
  std::string text = "[";
  for (std::size_t i = 0; i < std::min(count, maxElementCount); ++i) {
    text += (i == 0 ? "" : ", ") + element(i);
  }
  return text + (count > maxElementCount ? fmt::format(", ... {} elements]", count) : "]");
}

std::optional<std::string> findNodeName(const SceneGraph& graph, double element) {
  if (element < 0 || element >= static_cast<double>(graph.nodes.size())) return std::nullopt;
  return graph.getPath(static_cast<NodeId>(element));
}

std::string formatFieldName(const SceneGraph& graph, FieldRef fieldRef) {
  std::string name = graph.getPath(fieldRef.node);
  if (fieldRef.field != invalidField) name.append(".").append(graph.getField(fieldRef).name);
  return name;
}

std::string formatFileAndLine(const SceneGraph& graph, NodeId node) {
  const Source& source = graph.getDocument(node).source;
  return fmt::format("{}:{}", source.getName(), source.getLineNumber(graph.getSyntax(node).offset));
}

std::string formatFileAndLine(const Location& location) {
  return fmt::format("{}:{}", location.file, location.line);
}

std::string formatWrittenFields(const SceneGraph& graph, NodeId node) {
  std::string text;
  for (std::size_t i = 0; i < graph.getType(node).fields.size(); ++i) {
    const FieldRef fieldRef{node, static_cast<FieldIndex>(i)};
    const auto written = graph.findValueSyntax(fieldRef);
    if (!written) continue;
    text += fmt::format("{}{} {}", text.empty() ? "" : ", ", graph.getField(fieldRef).name,
                        truncateText(trimWhitespace(written->text)));
  }
  return text;
}

std::string formatRoute(const SceneGraph& graph, NodeId beside, std::string_view from,
                        std::string_view fromField, std::string_view to, std::string_view toField) {
  if (graph.getDocument(beside).encoding == Encoding::classic) {
    return fmt::format("ROUTE {}.{} TO {}.{}", from, fromField, to, toField);
  }
  return fmt::format(R"(<ROUTE fromNode="{}" fromField="{}" toNode="{}" toField="{}"/>)", from,
                     fromField, to, toField);
}

}  // namespace orrery
