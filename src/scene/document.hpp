// The syntax tree of one file, in any encoding. Values are parsed on demand, so an unused mesh
// costs only its scan. Readers set the spans, and the linker sets the indices and types.
#pragma once

#include <algorithm>
#include <deque>
#include <expected>
#include <filesystem>
#include <memory>

#include "base/source.hpp"
#include "base/strings.hpp"
#include "scene/name_index.hpp"
#include "scene/node_type.hpp"

namespace orrery {

struct Document;
struct ScopeDefinition;

/// Text values have XML attribute syntax in every encoding but `classic`.
enum class Encoding : std::uint8_t { xml, classic, html, json, gltf };

/// `name="value"`, or `name IS value`. An IS on an input or output has the same form.
struct FieldInitializer {
  enum class Kind : std::uint8_t {
    text,
    link,
    nodes,   ///< The value is the children whose container is this field.
    binary,  ///< `value.offset` is an index for `Document::decoder`, and `value.size` is 0.
  };

  Span name;
  Span value;
  std::int32_t next : 30 = -1;  ///< Signed, so that the end of the list widens to `invalidIndex`.
  Kind kind : 2 = Kind::text;
  FieldIndex field = invalidField;
  FieldIndex linkedField = invalidField;  ///< For a link, the field of the PROTO's interface.
};

struct NodeSyntax {
  enum class Form : std::uint8_t {
    plain,
    instance,   ///< Written as a ProtoInstance.
    use,        ///< `name` is the referenced name, and `target` the referenced node.
    imported,   ///< The name that an IMPORT defines; `target` indexes `ScopeDefinition::imports`.
    interface,  ///< Stores a PROTO's default values.
    /// A scene of a web page, linked as an Inline. `target` indexes `Document::scopeDefinitions`,
    /// unless the scene has a `url`.
    pageScene,
  };

  std::uint32_t offset = 0;  ///< The offset of its '<', DEF, USE or type name.
  Span typeName;
  Span name;
  Span container;  ///< The parent's field, if the file specifies it.
  std::uint32_t firstInitializer = invalidIndex;
  std::uint32_t firstChild = invalidIndex;
  std::uint32_t nextSibling = invalidIndex;
  /// For a node whose DEF name is a duplicate, the first node of that name. See also Form.
  std::uint32_t target = invalidIndex;
  FieldIndex field = invalidField;  ///< The parent's field.
  Form form = Form::plain;
  const NodeType* type = nullptr;
};

/// A field that a Script or a PROTO declares. Its value is a FieldInitializer of `node`.
struct Declaration {
  std::uint32_t node;
  Span name;
  FieldType type;
  Access access;
};

struct RouteSyntax {
  std::uint32_t offset;
  Span fromNode, fromField, toNode, toField;
  bool isNested = false;  ///< In another statement of an HTML page, where browsers ignore it.
  std::uint32_t from = invalidIndex;
  std::uint32_t to = invalidIndex;
};

struct Import {
  std::uint32_t offset;
  Span inlineName, exportedName;
  std::uint32_t inlineNode = invalidIndex;
  bool isImplicit = false;  ///< X3DOM's `NAMESPACE__NAME`, which requires no EXPORT.
};

struct Export {
  std::uint32_t offset;
  Span localName, exportedName;
};

/// An error that a reader found, which matters only if a field of `node` does.
struct NodeDiagnostic {
  Diagnostic diagnostic;
  std::uint32_t node;
  std::string fieldName;  ///< Empty for every field of the node.
};

/// A name scope as written: the top level of a file, a PROTO or an EXTERNPROTO.
/// Node 0 is the interface; the others follow in the order of the file.
struct ScopeDefinition {
  const Document* document = nullptr;
  ScopeDefinition* outer = nullptr;
  std::uint32_t offset = 0;
  std::uint32_t end = 0;
  Span name;
  std::optional<Span> externalUrl;

  LargeVector<NodeSyntax> nodes;
  LargeVector<FieldInitializer> initializers;
  std::vector<Declaration> declarations;
  LargeVector<RouteSyntax> routes;
  std::vector<Import> imports;
  std::vector<Export> exports;
  std::vector<ScopeDefinition*> prototypes;
  std::vector<NodeDiagnostic> diagnostics;
  std::uint32_t firstRoot = invalidIndex;

  NameIndex names;
  bool hasNameLikeLabel = false;  ///< A name contains '#' or '/'.
  /// The types of its interface and of its Scripts.
  std::deque<NodeType> declaredTypes;

  /// The name in a node's DEF, IMPORT or USE.
  [[nodiscard]] std::string_view getName(std::uint32_t node) const;
  /// The first node with this DEF or IMPORT name, or `invalidIndex`.
  [[nodiscard]] std::uint32_t findName(std::string_view defName) const {
    return names.find(defName, [this](std::uint32_t node) { return getName(node); });
  }
};

/// Decodes the values of `FieldInitializer::Kind::binary`, on demand and from any thread.
class ValueDecoder {
 public:
  virtual ~ValueDecoder() = default;
  /// An error message follows the field name. It may also throw a located Error.
  [[nodiscard]] virtual std::expected<Value, std::string> decode(std::uint32_t index,
                                                                 FieldType type) const = 0;
};

/// A META statement.
struct MetadataEntry {
  std::string name;
  std::string content;
};

/// A COMPONENT statement.
struct ComponentRequirement {
  std::string name;
  int level = 1;
};

/// A field that a web page's JavaScript writes without user input.
struct PageWrite {
  /// The `fieldName` of a call that copies, moves or removes the node.
  static constexpr std::string_view parentFieldName = "#parent";

  Span nodeName;          ///< An `id` or a DEF name; empty for every node that has the field.
  std::string fieldName;  ///< Empty for every field.
  Location location;
};

/// A rule of a web page's style sheets that has a transform or an animation.
struct PageTransform {
  std::string selector;  ///< "#ID", ".CLASS" or an element name.
  Location location;
};

// The META statements of a baked file: its error bound, and the last time, the frame rate and the
// epoch to which that bound is limited.
inline constexpr std::string_view toleranceMetadataName = "orrery:tolerance";
inline constexpr std::string_view endMetadataName = "orrery:end";
inline constexpr std::string_view frameRateMetadataName = "orrery:fps";
inline constexpr std::string_view epochMetadataName = "orrery:epoch";

struct Document {
  Document(std::string name, std::string text) : source(std::move(name), std::move(text)) {}

  Source source;
  std::filesystem::path path;  ///< Empty if the text did not come from a file.
  Encoding encoding = Encoding::xml;
  double version = 4.0;  ///< 2.0 for VRML97.
  double radiansPerAngle = 1;
  double metresPerLength = 1;
  std::string profile;
  std::vector<ComponentRequirement> components;
  std::vector<MetadataEntry> metadata;
  double statedTolerance = 0;                    ///< The error bound of a baked file.
  std::deque<ScopeDefinition> scopeDefinitions;  ///< The top level first.
  /// False for a web page whose first scene is a `Form::pageScene`, because it has a `src`.
  bool hasOwnScene = true;
  std::vector<PageWrite> pageWrites;
  std::vector<PageTransform> pageTransforms;
  /// For text that a Script created: the scope of the Script, whose PROTOs it can instantiate.
  const ScopeDefinition* creatorBody = nullptr;
  std::unique_ptr<ValueDecoder> decoder;
  std::vector<std::filesystem::path> referencedFiles;  ///< Other inputs, such as glTF buffers.
  /// Recoverable problems that cannot change a value.
  std::vector<Diagnostic> warnings;
  /// Recoverable problems that could change any value.
  std::vector<Diagnostic> errors;

  /// The content of the first META statement named `name`.
  [[nodiscard]] std::optional<std::string_view> findMetadata(std::string_view name) const {
    const auto entry = std::ranges::find(metadata, name, &MetadataEntry::name);
    return entry == metadata.end() ? std::nullopt : std::optional<std::string_view>(entry->content);
  }
  /// That content as a number; 0 if it is absent or not a number.
  [[nodiscard]] double findStatedNumber(std::string_view name) const {
    return parseNumber(findMetadata(name).value_or("")).value_or(0);
  }
};

inline std::string_view ScopeDefinition::getName(std::uint32_t node) const {
  return document->source[nodes[node].name];
}

}  // namespace orrery
