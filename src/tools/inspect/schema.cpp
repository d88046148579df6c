// Generates an XML Schema from the node tables.
#include <fmt/format.h>

#include <cctype>
#include <map>
#include <set>

#include "base/escape.hpp"
#include "base/strings.hpp"
#include "nodes/catalog.hpp"
#include "orrery/inspect.hpp"

namespace orrery {
namespace {

/// A strict wildcard accepts any declared element. With a choice of 300 elements instead, xmllint
/// takes minutes to compile the schema.
constexpr std::string_view commonDeclarations = R"(  <xs:attributeGroup name="commonAttributes">
    <xs:attribute name="DEF"/><xs:attribute name="USE"/><xs:attribute name="containerField"/>
    <xs:attribute name="class"/><xs:attribute name="id"/>
  </xs:attributeGroup>
  <xs:complexType name="container" mixed="true">
    <xs:sequence><xs:any processContents="strict" minOccurs="0" maxOccurs="unbounded"/></xs:sequence>
  </xs:complexType>
)";

/// An element that is not a node.
struct Statement {
  std::string_view name;
  std::string_view attributes;  ///< A leading '!' marks a required attribute.
};

constexpr auto statements = std::to_array<Statement>({
    {"X3D", "profile version"},
    {"head", ""},
    {"component", "!name !level"},
    {"meta", "name content dir http-equiv lang scheme"},
    {"unit", "!category !name !conversionFactor"},
    {"Scene", ""},
    {"ROUTE", "!fromNode !fromField !toNode !toField"},
    {"IMPORT", "!inlineDEF importedDEF exportedDEF AS"},
    {"EXPORT", "!localDEF AS"},
    {"ProtoDeclare", "!name appinfo documentation"},
    {"ExternProtoDeclare", "!name !url appinfo documentation"},
    {"ProtoInterface", ""},
    {"ProtoBody", ""},
    {"ProtoInstance", "name DEF USE containerField"},
    {"field", "!name !type !accessType value appinfo documentation"},
    {"fieldValue", "!name value"},
    {"IS", ""},
    {"connect", "!nodeField !protoField"},
});

/// Empty if any text is valid.
std::string buildValuePattern(FieldType type) {
  if (type.element == Element::String || type.element == Element::Image) return {};
  std::string_view token = R"([+\-]?(\d+(\.\d*)?|\.\d+)([eE][+\-]?\d+)?)";
  if (type.element == Element::Bool) token = "(true|false|TRUE|FALSE)";
  if (type.element == Element::Int32) token = R"([+\-]?(0[xX][0-9a-fA-F]+|\d+))";
  // Counting the numbers of a list would make validators slow on large meshes.
  if (type.multiple)
    return type.element == Element::Bool ? "[truefalsTRUEFALS\\s,]*" : R"([0-9a-fA-FxX+\-.\s,]*)";
  std::string pattern = fmt::format(R"([\s,]*{})", token);
  for (std::size_t i = 1; i < type.width(); ++i) pattern += fmt::format(R"([\s,]+{})", token);
  return pattern + R"([\s,]*)";
}

std::string formatElementDeclaration(std::string_view name, std::string_view attributes) {
  return fmt::format(R"(  <xs:element name="{}">
    <xs:complexType mixed="true"><xs:complexContent><xs:extension base="container">
{}      <xs:anyAttribute namespace="##other" processContents="skip"/>
    </xs:extension></xs:complexContent></xs:complexType>
  </xs:element>
)",
                     name, attributes);
}

class SchemaWriter {
 public:
  std::string generateSchema() {
    std::string elements;
    for (const auto& [name, attributeNames] : statements) {
      std::string attributes;
      for (const std::string_view attribute : split(attributeNames)) {
        const bool isRequired = attribute.starts_with('!');
        attributes += fmt::format("      <xs:attribute name=\"{}\"{}/>\n",
                                  attribute.substr(isRequired ? 1 : 0),
                                  isRequired ? " use=\"required\"" : "");
      }
      elements += formatElementDeclaration(name, attributes);
    }
    for (const std::string_view name : listNodeTypeNames()) {
      elements += formatElementDeclaration(name, formatFields(*findNodeType(name)));
    }

    std::string types;
    for (const auto& [name, pattern] : patternsByType_) {
      types += fmt::format(
          "  <xs:simpleType name=\"{}\"><xs:restriction "
          "base=\"xs:string\">{}</xs:restriction></xs:simpleType>\n",
          name, pattern.empty() ? "" : fmt::format("<xs:pattern value=\"{}\"/>", pattern));
    }
    return fmt::format(R"(<?xml version="1.0" encoding="UTF-8"?>
<!-- X3D 4.0 with the extensions of orrery {}. -->
<xs:schema xmlns:xs="http://www.w3.org/2001/XMLSchema">
{}{}{}</xs:schema>
)",
                       version(), commonDeclarations, types, elements);
  }

 private:
  std::string formatFields(const NodeType& type) {
    std::string attributes = "      <xs:attributeGroup ref=\"commonAttributes\"/>\n";
    std::set<std::string> names{"DEF", "USE", "containerField", "class", "id"};
    for (const Field& field : type.fields) {
      const bool hasValue =
          field.access == Access::initializeOnly || field.access == Access::inputOutput;
      if (!hasValue || field.type.element == Element::Node) continue;
      // An axis of FixedRotation may name a node, and the epoch of KeplerTranslation may be a date.
      const bool acceptsText =
          (type.role == Role::lookAt && field.type.element == Element::Vec3f) ||
          (type.role == Role::orbit && field.name == "epoch");
      const FieldType valueType = acceptsText ? FieldType{Element::String} : field.type;
      patternsByType_.try_emplace(valueType.name(), buildValuePattern(valueType));

      std::vector<std::string> spellings{std::string(field.name), std::string(field.synonym)};
      // OpenSpace capitalises the names.
      if (type.isModifier())
        spellings.emplace_back(field.name).front() =
            static_cast<char>(std::toupper(field.name.front()));
      for (const std::string& name : spellings) {
        if (name.empty() || !names.insert(name).second) continue;
        attributes +=
            fmt::format("      <xs:attribute name=\"{}\" type=\"{}\"{}/>\n", name, valueType.name(),
                        field.defaultText.empty()
                            ? ""
                            : fmt::format(" default=\"{}\"", escapeXml(field.defaultText)));
      }
    }
    // FontStyle has a field of this name.
    return names.contains("style") ? attributes
                                   : attributes + "      <xs:attribute name=\"style\"/>\n";
  }

  std::map<std::string, std::string> patternsByType_;
};

}  // namespace

std::string generateXmlSchema() { return SchemaWriter().generateSchema(); }

}  // namespace orrery
