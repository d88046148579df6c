#include "tools/compare/input.hpp"

#include "io/format_detection.hpp"
#include "runtime/simulation/internal_access.hpp"
#include "tools/dump/npy_writer.hpp"

namespace orrery {

bool isGoldenFile(const ByteStream& bytes) {
  const FileFormat format = detectFormat(bytes.start(), bytes.name());
  if (format == FileFormat::golden) return true;
  const bool isDump = format == FileFormat::npy || format == FileFormat::jsonLines ||
                      (format == FileFormat::csv && bytes.start().contains("frame"));
  return bytes.name().ends_with(".golden") && !isDump && !isSceneFormat(format);
}

Input::Input(const MotionSource& source, ThreadPool& threadPool) {
  if (const auto* loaded = std::get_if<Scene>(&source)) {
    scene = *loaded;
    const std::vector<std::filesystem::path> files = loaded->files();
    name = files.empty() ? "the scene" : files.front().string();
    return;
  }
  path = std::get<std::filesystem::path>(source);
  std::error_code ignored;
  isRegularFile = path != "-" && is_regular_file(path, ignored);
  if (path.extension() == ".golden" && !exists(path, ignored)) {
    throw Error("missing-golden", "the golden does not exist", {.file = path},
                "record it with --update");
  }
  ByteStream bytes = ByteStream::fromFile(path);
  name = bytes.name();
  if (isSceneFormat(detectFormat(bytes.start(), name))) {
    unreadScene_.emplace(std::move(bytes));
  } else if (isGoldenFile(bytes)) {
    golden = std::make_unique<Golden>(readGolden(bytes));
    for (UrlMapping& mapping : golden->options.load.urlMap) {
      mapping.directory = path.parent_path() / mapping.directory;
    }
  } else {
    dump = DumpReader::open(std::move(bytes), threadPool);
  }
}

void Input::loadScene(const LoadOptions& options) {
  if (!unreadScene_) return;
  scene = isRegularFile ? Scene::fromFile(path, options)
                        : Scene::fromString(unreadScene_->readAll(), name, options);
  unreadScene_.reset();
}

void Input::reopenDump(ThreadPool& threadPool) {
  dump = DumpReader::open(ByteStream::fromFile(path), threadPool);
}

std::vector<std::string> Input::listNames() const {
  if (dump) return dump->getLabels();
  std::vector<std::string> names;
  if (golden) {
    for (const Outline::Row& row : golden->outline.rows) names.push_back(row.label);
    for (const Outline::Signal& signal : golden->outline.signals) names.push_back(signal.label);
    for (const Trigger& trigger : golden->triggers) names.push_back(trigger.label);
    return names;
  }
  const SceneGraph& graph = getGraph(*scene);
  for (RowId row = 0; row < graph.rows.size(); ++row) names.push_back(graph.getLabel(row));
  for (NodeId node = 0; node < graph.nodes.size(); ++node) {
    if (graph.isReal(node) && !graph.getName(node).empty()) names.push_back(graph.getPath(node));
  }
  return names;
}

std::vector<std::filesystem::path> Input::listFiles() const {
  std::vector<std::filesystem::path> files;
  if (scene) files = scene->files();
  if (dump && dump->getFormat() == DumpFormat::npy) files.push_back(findNpySidecar(path));
  if (!path.empty()) files.push_back(path);
  return files;
}

}  // namespace orrery
