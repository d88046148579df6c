#include "io/format_detection.hpp"

#include <algorithm>
#include <array>
#include <filesystem>
#include <nlohmann/json.hpp>
#include <string>

#include "base/strings.hpp"

namespace orrery {
namespace {

constexpr std::size_t maxInspectedBytes = 4096;

std::string getFormatExtension(std::string_view fileName) {
  std::filesystem::path path = toLowerCase(fileName);
  if (path.extension() == ".gz") path.replace_extension();
  return path.extension();
}

FileFormat detectMarkupFormat(std::string_view text, std::string_view extension) {
  // Skips comments and processing instructions.
  while (text.starts_with("<?") || text.starts_with("<!--")) {
    const std::size_t end = text.find(text[1] == '?' ? ">" : "-->");
    text = trimWhitespace(text.substr(std::min(text.find('>', end), text.size() - 1) + 1));
  }
  if (extension == ".html" || extension == ".htm") return FileFormat::html;
  const std::string lowerCase = toLowerCase(text);
  const std::vector<std::string_view> tokens = split(lowerCase, " \t\r\n>");
  const bool hasHtmlDoctype = tokens.size() > 1 && tokens[0] == "<!doctype" && tokens[1] == "html";
  return hasHtmlDoctype && !lowerCase.contains("http://www.w3.org/1999/xhtml") ? FileFormat::html
                                                                               : FileFormat::x3dXml;
}

/// Classifies by the first top-level key that is specific to one format.
FileFormat detectJsonFormat(std::string_view text) {
  static constexpr auto gltfKeys = std::to_array<std::string_view>(
      {"accessors", "animations", "asset", "buffers", "bufferViews", "cameras", "extensions",
       "extensionsRequired", "extensionsUsed", "extras", "images", "materials", "meshes", "nodes",
       "samplers", "scene", "scenes", "skins", "textures"});
  FileFormat format = FileFormat::unknown;
  const auto onEvent = [&](int depth, nlohmann::json::parse_event_t event, nlohmann::json& parsed) {
    if (event != nlohmann::json::parse_event_t::key || depth != 1) return true;
    if (format != FileFormat::unknown) return false;
    const auto& key = parsed.get_ref<const std::string&>();
    if (key == "X3D") format = FileFormat::x3dJson;
    if (key == "frame" || key == "time" || key == "node") format = FileFormat::jsonLines;
    if (key.starts_with("orrery")) format = FileFormat::golden;
    if (std::ranges::contains(gltfKeys, key)) format = FileFormat::gltf;
    return false;
  };
  // The keys are reported before the error at the end of a prefix or of the first line.
  std::ignore = nlohmann::json::parse(text, onEvent, false);
  return format;
}

FileFormat getFormatByExtension(std::string_view extension) {
  if (extension == ".html" || extension == ".htm") return FileFormat::html;
  if (extension == ".x3dj") return FileFormat::x3dJson;
  if (extension == ".gltf") return FileFormat::gltf;
  if (extension == ".glb") return FileFormat::glb;
  if (extension == ".golden") return FileFormat::golden;
  if (extension.starts_with(".x3dv") || extension == ".wrl" || extension == ".wrz") {
    return FileFormat::x3dClassic;
  }
  return extension.starts_with(".x3d") ? FileFormat::x3dXml : FileFormat::unknown;
}

}  // namespace

FileFormat detectFormat(std::string_view start, std::string_view fileName) {
  using namespace std::string_view_literals;
  if (start.starts_with("glTF")) return FileFormat::glb;
  if (start.starts_with("\x93NUMPY")) return FileFormat::npy;

  // Without these bytes, ASCII text is the same in every Unicode encoding.
  const auto isEncodingByte = [](char c) { return "\0\xEF\xBB\xBF\xFE\xFF"sv.contains(c); };
  const auto first =
      std::ranges::find_if(start, [&](char c) { return !isSpace(c) && !isEncodingByte(c); });
  std::string text(start.substr(first - start.begin(), maxInspectedBytes));
  std::erase_if(text, isEncodingByte);

  const std::string extension = getFormatExtension(fileName);
  if (text.starts_with(goldenMagic)) return FileFormat::golden;
  if (text.starts_with('<')) return detectMarkupFormat(text, extension);
  if (startsWithIgnoringCase(text, "#X3D") || startsWithIgnoringCase(text, "#VRML")) {
    return FileFormat::x3dClassic;
  }
  if (text.starts_with("frame,")) return FileFormat::csv;
  const bool isJson = text.starts_with('{');
  FileFormat format = isJson ? detectJsonFormat(text) : FileFormat::unknown;
  if (format == FileFormat::unknown) format = getFormatByExtension(extension);
  if (format != FileFormat::unknown || text.empty()) return format;
  return isJson ? FileFormat::jsonLines : FileFormat::csv;
}

}  // namespace orrery
