#include "formats/readers.hpp"

#include "base/strings.hpp"
#include "io/format_detection.hpp"
#include "io/text_file.hpp"

namespace orrery {
namespace {

bool hasSceneElement(std::string_view text) {
  for (std::size_t tag = text.find('<'); tag != std::string_view::npos;
       tag = text.find('<', tag + 1)) {
    const std::string_view name = text.substr(tag + 1);
    if (startsWithIgnoringCase(name, "X3D") || startsWithIgnoringCase(name, "Scene")) return true;
  }
  return false;
}

}  // namespace

std::unique_ptr<Document> readDocument(std::string name, std::string bytes,
                                       const ReadContext& context) {
  const FileFormat format = detectFormat(bytes, name);
  if (format != FileFormat::glb) bytes = toUtf8(std::move(bytes), name);
  const std::string_view content = trimWhitespace(bytes);
  const auto reject = [&](std::string message, std::string help) {
    return Error("not-a-scene", std::move(message), {name, 1, 1}, std::move(help));
  };
  if (startsWithIgnoringCase(content, "#VRML V1")) {
    throw reject("VRML 1.0 is not supported", "convert it to VRML97 or X3D");
  }
  // The format may be that of the extension alone, and a syntax error would quote the file.
  bool isScene = false;
  switch (format) {
    case FileFormat::x3dXml: isScene = content.starts_with('<') && hasSceneElement(content); break;
    case FileFormat::html: isScene = hasSceneElement(content); break;
    case FileFormat::x3dClassic: isScene = detectFormat(content, {}) == format; break;
    case FileFormat::x3dJson:
    case FileFormat::gltf: isScene = content.starts_with('{'); break;
    case FileFormat::glb: isScene = content.starts_with("glTF"); break;
    default: break;
  }
  if (!isScene) {
    throw reject(content.empty() ? "the file is empty" : "the file is not an X3D or glTF scene",
                 "a scene is XML or HTML with an <X3D> element, Classic with a #X3D or #VRML "
                 "header, X3D JSON or glTF");
  }
  if (format == FileFormat::gltf || format == FileFormat::glb) {
    return readGltf(std::move(name), std::move(bytes), context);
  }
  if (format == FileFormat::html) return readHtml(std::move(name), std::move(bytes), context);
  if (format == FileFormat::x3dJson) return readJson(std::move(name), std::move(bytes), context);
  auto document = std::make_unique<Document>(std::move(name), std::move(bytes));
  if (format == FileFormat::x3dClassic) {
    document->encoding = Encoding::classic;
    readClassic(*document);
  } else {
    readXml(*document, context);
  }
  return document;
}

}  // namespace orrery
