#include "formats/gltf/node_writer.hpp"

#include <fmt/format.h>

#include <charconv>

#include "scene/unnamed.hpp"

namespace orrery::gltf {
namespace {

bool isUsableName(std::string_view name) {
  return !name.empty() && !name.starts_with(unnamedPrefix);
}

}  // namespace

LazyValues::LazyValues(const Source& source, std::string glbBytes, std::optional<Span> binaryChunk,
                       std::span<const UrlMapping> urlMap)
    : fileBytes(std::move(glbBytes)),
      asset(parseAsset(source)),
      accessors(asset, binaryChunk.transform([&](Span chunk) {
        return std::string_view(fileBytes).substr(chunk.offset, chunk.size);
      }),
                urlMap) {}

Span NodeWriter::claimName(std::string_view name, std::uint32_t offset) {
  if (!isUsableName(name) || !lastOrdinals_.try_emplace(std::string(name), 1).second) return {};
  return document_.source.addDecoded(name, offset);
}

Span NodeWriter::makeUniqueName(std::string_view name, std::string_view typeName,
                                std::uint32_t offset) {
  Span unique = claimName(name, offset);
  if (!unique.empty()) return unique;
  const bool isNamed = isUsableName(name);
  std::uint32_t& ordinal = isNamed ? lastOrdinals_[std::string(name)] : unnamedCounts_[typeName];
  while (unique.empty()) {
    unique = claimName(fmt::format("{}#{}", isNamed ? name : typeName, ++ordinal), offset);
  }
  return unique;
}

Span NodeWriter::makeInternalName(std::uint32_t offset) {
  std::array<char, 32> name{};
  char* end = std::ranges::copy(unnamedPrefix, name.data()).out;
  end = std::to_chars(end, name.data() + name.size(), ++internalNameCount_).ptr;
  return document_.source.addDecoded({name.data(), end}, offset);
}

Span NodeWriter::getLiteral(const char* text) {
  if (text == nullptr) return {};
  const auto [entry, isNew] = literals_.try_emplace(text);
  if (isNew) entry->second = document_.source.addDecoded(text, 0);
  return entry->second;
}

void NodeWriter::beginNode(const char* type, std::uint32_t offset, Span name,
                           const char* container) {
  builder_.beginNode({.offset = offset,
                      .typeName = getLiteral(type),
                      .name = name,
                      .container = getLiteral(container)});
}

void NodeWriter::addUse(const char* type, Span name, std::uint32_t offset, const char* container) {
  beginNode(type, offset, name, container);
  builder_.getOpenNode().form = NodeSyntax::Form::use;
  endNode();
}

void NodeWriter::setLiteral(const char* field, const char* text) {
  builder_.addInitializer(getLiteral(field), getLiteral(text), FieldInitializer::Kind::text);
}

void NodeWriter::setLazy(const char* field, std::function<Value()> function) {
  builder_.setBinary(getLiteral(field), static_cast<std::uint32_t>(values_.functions.size()));
  values_.functions.push_back(std::move(function));
}

void NodeWriter::setNumber(const char* field, double number) {
  setLazy(field, [number] { return Value(number); });
}

void NodeWriter::setNumbers(const char* field, std::span<const double> numbers) {
  setLazy(field, [numbers] { return Value(numbers); });
}

void NodeWriter::addRoute(std::uint32_t offset, Span fromNode, const char* fromField, Span toNode,
                          const char* toField) {
  builder_.addRoute({offset, fromNode, getLiteral(fromField), toNode, getLiteral(toField)});
}

}  // namespace orrery::gltf
