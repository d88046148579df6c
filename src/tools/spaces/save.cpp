// Writes a scene with new values for one node's fields, and preserves every other byte.
#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <initializer_list>

#include "base/number_format.hpp"
#include "base/strings.hpp"
#include "formats/classic/classic_lexer.hpp"
#include "formats/xml/source_editor.hpp"
#include "formats/xml/xml_writer.hpp"
#include "io/text_file.hpp"
#include "orrery/output_file.hpp"
#include "orrery/spaces.hpp"
#include "runtime/simulation/internal_access.hpp"

namespace orrery {
namespace {

[[noreturn]] void throwCannotSave(const SceneGraph& graph, RowId row, std::string_view reason,
                                  std::string help) {
  throw Error("cannot-save", fmt::format("cannot save '{}': {}", graph.getLabel(row), reason),
              graph.getLocation(graph.rows[row].node), std::move(help));
}

/// Throws unless the row's node is defined in the root document, by text that no other row uses.
void requireExclusiveSyntax(const SceneGraph& graph, RowId row) {
  const NodeId node = graph.rows[row].node;
  if (&graph.getDocument(node) != graph.documents.front().get()) {
    throwCannotSave(
        graph, row,
        fmt::format("it is defined in another file, {}", graph.getDocument(node).source.getName()),
        "place the Inline's parent, or a Transform around the instance");
  }
  const auto rowCount =
      std::ranges::count(graph.rows, &graph.getSyntax(node),
                         [&](const Row& other) { return &graph.getSyntax(other.node); });
  if (rowCount > 1) {
    throwCannotSave(graph, row, fmt::format("{} rows share its text, and all would move", rowCount),
                    "add a Transform around this instance, and place that");
  }
}

/// Edits the fields of one row in XML, HTML or Classic text.
class FieldEditor {
 public:
  FieldEditor(const SceneGraph& graph, RowId row)
      : graph_(graph),
        row_(row),
        node_(graph.rows[row].node),
        document_(graph.getDocument(node_)),
        text_(document_.source.getText()),
        editor_(text_) {}

  [[nodiscard]] std::string applyFields(const LocalFields& fields) {
    if (fields.setsTranslation) {
      const glm::dvec3 scaled = fields.translation / document_.metresPerLength;
      setField(0, std::array{scaled.x, scaled.y, scaled.z});
    }
    if (fields.setsRotation) {
      AxisAngle scaled = fields.rotation;
      scaled[3] /= document_.radiansPerAngle;
      setField(1, scaled);
    }
    return editor_.applyEdits();
  }

 private:
  static constexpr std::string_view htmlWhitespace = " \t\n\f\r";

  void setField(int poseField, std::span<const double> numbers) {
    const FieldRef fieldRef{node_, graph_.getType(node_).getPoseField(poseField)};
    const std::string_view name = graph_.getField(fieldRef).name;
    if (graph_.findValueLink(fieldRef)) {
      throwCannotSave(graph_, row_,
                      fmt::format("its {} comes from the PROTO's interface by IS", name),
                      "omit -o, and assign the value to the PROTO instance");
    }
    const std::optional<ValueSyntax> syntax = graph_.findValueSyntax(fieldRef);
    if (syntax && syntax->initializer->kind != FieldInitializer::Kind::text) {
      throwCannotSave(graph_, row_, fmt::format("a Script assigns its {} in frame 0", name),
                      "add a Transform around the node, and place that");
    }
    std::vector<std::string> tokens;
    for (const double number : numbers) tokens.push_back(formatNumber(number));
    const std::string value = fmt::format("{}", fmt::join(tokens, " "));

    const std::size_t nameOffset =
        syntax ? document_.source.getOrigin(syntax->initializer->name.offset) : 0;
    if (document_.encoding == Encoding::classic) {
      syntax ? replaceClassicNumbers(*syntax->initializer, tokens) : addClassicField(name, value);
    } else if (document_.encoding == Encoding::html) {
      syntax ? replaceHtmlAttribute(nameOffset, value) : addHtmlAttribute(name, value);
    } else if (syntax) {
      editor_.replaceAttribute(nameOffset, value);
    } else {
      editor_.addAttribute(graph_.getSyntax(node_).offset, name, value);
    }
  }

  /// The old value may be quoted, unquoted or absent.
  void replaceHtmlAttribute(std::size_t nameOffset, const std::string& value) {
    const std::size_t nameEnd = text_.find_first_of(" \t\n\f\r/>=", nameOffset);
    const std::size_t equals = text_.find_first_not_of(htmlWhitespace, nameEnd);
    if (text_[equals] != '=') return editor_.replace(nameEnd, 0, fmt::format("=\"{}\"", value));
    const std::size_t start = text_.find_first_not_of(htmlWhitespace, equals + 1);
    if (text_[start] == '"' || text_[start] == '\'') {
      return editor_.replace(start + 1, text_.find(text_[start], start + 1) - start - 1, value);
    }
    editor_.replace(start, text_.find_first_of(" \t\n\f\r>", start) - start,
                    fmt::format("\"{}\"", value));
  }

  /// Directly after the tag name, where no unquoted value can absorb it.
  void addHtmlAttribute(std::string_view name, const std::string& value) {
    editor_.replace(text_.find_first_of(" \t\n\f\r/>", graph_.getSyntax(node_).offset), 0,
                    fmt::format(" {}=\"{}\"", name, value));
  }

  /// Token by token, which preserves comments between them.
  void replaceClassicNumbers(const FieldInitializer& initializer,
                             std::span<const std::string> tokens) {
    ClassicLexer lexer(document_.source, initializer.value.offset);
    for (const std::string& token : tokens) {
      if (lexer.getOffset() >= initializer.value.offset + initializer.value.size) {
        throwCannotSave(graph_, row_, "its current value has too few numbers",
                        "fix the errors that 'orrery check' lists");
      }
      const Span number = lexer.consumeWord("a number", true);
      editor_.replace(number.offset, number.size, token);
    }
  }

  void addClassicField(std::string_view name, const std::string& value) {
    const Span typeName = graph_.getSyntax(node_).typeName;
    ClassicLexer lexer(document_.source, typeName.offset + typeName.size);
    const std::size_t bodyStart = lexer.getOffset() + 1;
    editor_.replace(bodyStart, 0,
                    fmt::format(" {} {}{}", name, value, isSpace(text_[bodyStart]) ? "" : " "));
  }

  const SceneGraph& graph_;
  RowId row_;
  NodeId node_;
  const Document& document_;
  std::string_view text_;
  SourceEditor editor_;
};

/// Ignores letter case and a final ".gz".
bool hasSceneExtension(const std::filesystem::path& path,
                       std::initializer_list<std::string_view> extensions) {
  const std::filesystem::path name = toLowerCase(path.filename().string());
  return std::ranges::contains(
      extensions, (name.extension() == ".gz" ? name.stem() : name).extension().string());
}

void saveConverted(const Scene& scene, const LocalFields& fields, const std::filesystem::path& path,
                   const Options& options) {
  const SceneGraph& graph = getGraph(scene);
  const auto row = static_cast<RowId>(fields.row);
  const Document& document = *graph.documents.front();
  std::error_code ignored;
  if (std::filesystem::equivalent(path, document.path, ignored) ||
      hasSceneExtension(path, {".html", ".htm", ".xhtml", ".wrl", ".wrz", ".x3dv", ".x3dvz"})) {
    throwCannotSave(graph, row,
                    graph.overrides.empty() ? "the scene must be converted to X3D XML"
                                            : "with --set, the scene is rewritten as X3D XML",
                    "give -o a new file with the extension .x3d");
  }
  const Scene converted = Scene::fromString(writeXml(graph), document.source.getName() + ".x3d",
                                            {.urlMap = graph.urlMap});
  if (converted.rowCount() != scene.rowCount()) {
    throwCannotSave(graph, row, "the conversion to X3D XML changes the scene's rows",
                    "omit -o, and enter the printed values in the original file");
  }
  OutputFile output(path, scene.files());
  // The conversion preserves labels, but can reorder rows.
  const RowId convertedRow = getGraph(converted).resolveRow(graph.getLabel(row));
  output.write(FieldEditor(getGraph(converted), convertedRow).applyFields(fields));
  output.commit();
  if (options.onWarning) {
    options.onWarning({Severity::note,
                       "converted",
                       {document.source.getName()},
                       "the output was converted to X3D XML, and omits comments, layout and "
                       "whatever orrery does not read"});
  }
}

void saveEdited(const Scene& scene, const LocalFields& fields, const std::filesystem::path& path) {
  const SceneGraph& graph = getGraph(scene);
  const auto row = static_cast<RowId>(fields.row);
  const Document& document = *graph.documents.front();
  const std::string edited = FieldEditor(graph, row).applyFields(fields);

  // The original encoding of a scene from a string or a pipe is not known.
  std::error_code ignored;
  const bool isFile = std::filesystem::is_regular_file(document.path, ignored);
  const std::string original =
      isFile ? readBytes(document.path) : std::string(document.source.getText());
  if (isFile &&
      fromUtf8(document.source.getText(), original, document.source.getName()) != original) {
    throwCannotSave(graph, row, "its file has changed since it was read", "load it again");
  }
  std::vector<std::filesystem::path> otherInputs = scene.files();
  std::erase(otherInputs, document.path);
  const bool replacesGzip = isFile && std::filesystem::equivalent(path, document.path, ignored) &&
                            std::filesystem::file_size(path, ignored) != original.size();
  OutputFile output(path, otherInputs, replacesGzip);
  output.write(fromUtf8(edited, original, document.source.getName()));
  output.commit();
}

}  // namespace

void Spaces::save(const LocalFields& fields, const std::filesystem::path& path) const {
  const SceneGraph& graph = getGraph(scene_);
  const auto row = static_cast<RowId>(fields.row);
  std::ignore = scene_.label(fields.row);  // Validates the index.
  requireExclusiveSyntax(graph, row);
  if (hasSceneExtension(path, {".json", ".x3dj", ".x3djz", ".gltf", ".glb"})) {
    throwCannotSave(graph, row, "place does not write JSON or glTF",
                    "give -o a new file with the extension .x3d");
  }
  const Encoding encoding = graph.documents.front()->encoding;
  if (encoding == Encoding::json || encoding == Encoding::gltf || !graph.overrides.empty() ||
      (encoding == Encoding::html && hasSceneExtension(path, {".x3d", ".x3dz", ".xml"}))) {
    saveConverted(scene_, fields, path, options_);
  } else {
    saveEdited(scene_, fields, path);
  }
}

}  // namespace orrery
