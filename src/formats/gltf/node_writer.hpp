// Writes the X3D nodes that represent a glTF asset into a Document.
#pragma once

#include <deque>
#include <functional>
#include <unordered_map>

#include "formats/document_builder.hpp"
#include "formats/gltf/accessor_reader.hpp"
#include "formats/gltf/channel_decoder.hpp"

namespace orrery::gltf {

/// Owns the file, and computes each field value when it is first requested.
struct LazyValues final : ValueDecoder {
  /// `glbBytes` holds the binary chunk at `binaryChunk`.
  LazyValues(const Source& source, std::string glbBytes, std::optional<Span> binaryChunk,
             std::span<const UrlMapping> urlMap);

  [[nodiscard]] std::expected<Value, std::string> decode(std::uint32_t index,
                                                         FieldType /*type*/) const override {
    return functions[index]();
  }

  std::string fileBytes;
  Asset asset;
  AccessorReader accessors;
  std::deque<std::function<Value()>> functions;
  std::deque<ChannelDecoder> channelDecoders;
  mutable std::mutex sharedOutputMutex;
  mutable std::unordered_map<std::uint32_t, Value> sharedOutputs;  ///< By accessor.
  /// The sizes of all values of each kind. No value is decoded if its kind exceeds the limit.
  double animationNumberCount = 0;
  double geometryNumberCount = 0;
};

class NodeWriter {
 public:
  NodeWriter(Document& document, LazyValues& values)
      : document_(document), builder_(document), values_(values) {}

  [[nodiscard]] const Asset& getAsset() const { return values_.asset; }
  [[nodiscard]] LazyValues& getValues() { return values_; }
  [[nodiscard]] Document& getDocument() { return document_; }
  [[nodiscard]] DocumentBuilder& getBuilder() { return builder_; }

  /// Takes `name`, and returns an empty Span if it is empty or already taken.
  [[nodiscard]] Span claimName(std::string_view name, std::uint32_t offset);
  /// `name` if it is free, or else `name#2`, `name#3`, ...; for an empty name, `typeName#1`, ...
  [[nodiscard]] Span makeUniqueName(std::string_view name, std::string_view typeName,
                                    std::uint32_t offset);
  /// A name for USE and ROUTE that does not appear in labels.
  [[nodiscard]] Span makeInternalName(std::uint32_t offset);

  // The `const char*` parameters are string literals.
  void beginNode(const char* type, std::uint32_t offset, Span name = {},
                 const char* container = nullptr);
  void endNode() { builder_.endNode(); }
  void addUse(const char* type, Span name, std::uint32_t offset, const char* container = nullptr);
  void setLiteral(const char* field, const char* text);
  void setLazy(const char* field, std::function<Value()> function);
  void setNumber(const char* field, double number);
  /// `numbers` is part of the asset.
  void setNumbers(const char* field, std::span<const double> numbers);
  void addRoute(std::uint32_t offset, Span fromNode, const char* fromField, Span toNode,
                const char* toField);

  /// Calls `action`. If it throws an Error, returns that error's diagnostic; once there are too
  /// many errors, rethrows.
  template <class Action>
  [[nodiscard]] std::optional<Diagnostic> captureError(Action action) {
    try {
      action();
      return std::nullopt;
    } catch (const Error& error) {
      if (++errorCount_ > maxErrorCount) throw;
      return error.diagnostics().front();
    }
  }

 private:
  [[nodiscard]] Span getLiteral(const char* text);

  Document& document_;
  DocumentBuilder builder_;
  LazyValues& values_;
  std::unordered_map<const char*, Span> literals_;
  std::unordered_map<std::string, std::uint32_t> lastOrdinals_;  ///< By taken name.
  std::unordered_map<std::string_view, std::uint32_t> unnamedCounts_;
  std::uint32_t internalNameCount_ = 0;
  std::size_t errorCount_ = 0;
};

}  // namespace orrery::gltf
