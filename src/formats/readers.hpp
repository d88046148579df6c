// Parses a scene file into a Document. Names are not resolved and values are not parsed.
#pragma once

#include <memory>
#include <span>

#include "orrery/options.hpp"
#include "scene/document.hpp"

namespace orrery {

struct ReadContext {
  std::span<const UrlMapping> urlMap{};
  bool isInlined = false;
};

/// Detects the format from the content, and throws at a syntax error. If `bytes` is not a scene,
/// the error has the code "not-a-scene" and no excerpt. URLs are relative to `name`.
[[nodiscard]] std::unique_ptr<Document> readDocument(std::string name, std::string bytes,
                                                     const ReadContext& context = {});

void readXml(Document& document, const ReadContext& context);
void readClassic(Document& document);
[[nodiscard]] std::unique_ptr<Document> readHtml(std::string name, std::string text,
                                                 const ReadContext& context);
[[nodiscard]] std::unique_ptr<Document> readJson(std::string name, std::string text,
                                                 const ReadContext& context);
/// `bytes` is a .glb file, or a .gltf file in UTF-8.
[[nodiscard]] std::unique_ptr<Document> readGltf(std::string name, std::string bytes,
                                                 const ReadContext& context);

}  // namespace orrery
