#include <fmt/format.h>

#include "link/harmless_fields.hpp"
#include "link/link_scope.hpp"
#include "scene/parse_value.hpp"

namespace orrery {
namespace {

class InitializerLinker {
 public:
  InitializerLinker(ScopeDefinition& body, ScopeDiagnostics& diagnostics)
      : body_(body), source_(body.document->source), diagnostics_(diagnostics) {}

  void link() {
    for (std::uint32_t index = 0; index < body_.nodes.size(); ++index) {
      const NodeSyntax& node = body_.nodes[index];
      if (node.form == NodeSyntax::Form::use) checkUse(node);
      if (node.type == nullptr || node.type->isUnknown) continue;
      std::uint64_t initializedMask = 0;
      for (auto i = node.firstInitializer; i != invalidIndex; i = body_.initializers[i].next) {
        FieldInitializer& initializer = body_.initializers[i];
        if (initializer.kind == FieldInitializer::Kind::link) {
          linkToInterface(index, initializer);
        } else {
          linkValue(index, initializer, initializedMask);
        }
      }
    }
    for (const auto& [diagnostic, node, fieldName] : body_.diagnostics) {
      const NodeType* type = body_.nodes[node].type;
      const bool isKnownField = type != nullptr && !fieldName.empty();
      diagnostics_.add(body_, diagnostic).subjects = {
          {node, isKnownField ? type->findAny(fieldName) : invalidField}};
    }
  }

 private:
  [[nodiscard]] std::string describe(std::uint32_t node) const {
    return orrery::describe(body_, body_.nodes[node]);
  }

  void linkValue(std::uint32_t node, FieldInitializer& initializer,
                 std::uint64_t& initializedMask) {
    const NodeType& type = *body_.nodes[node].type;
    const FieldIndex index = type.find(source_[initializer.name]);
    if (index == invalidField) return reportUnknownField(node, initializer);
    const Field& field = type.fields[index];
    // Editors also save the values of outputs, which have no effect.
    if (!hasValue(field)) return;
    if (field.type.element == Element::Node) initializer.kind = FieldInitializer::Kind::nodes;
    if (field.type.element != Element::Node && initializer.kind == FieldInitializer::Kind::nodes) {
      return;
    }
    initializer.field = index;

    const std::uint64_t bit = index < 64 ? std::uint64_t{1} << index : 0;
    if ((initializedMask & bit) != 0) linkRepeatedValue(node, initializer);
    initializedMask |= bit;
  }

  void linkRepeatedValue(std::uint32_t node, FieldInitializer& initializer) {
    const Field& field = body_.nodes[node].type->fields[initializer.field];
    const Encoding encoding = body_.document->encoding;
    if (field.synonym == "render") {
      // Either `visible` or `render` hides the node.
      const std::optional<Value> value = parseInitializer(initializer, field);
      if (value && value->boolean()) initializer.field = invalidField;
    } else if (encoding == Encoding::html && field.name != "sourceCode" &&
               !body_.nodes[node].type->isPrototype) {
      initializer.field = invalidField;  // In HTML, the first attribute applies.
    } else if (field.name != "sourceCode" && initializer.kind == FieldInitializer::Kind::text &&
               (encoding == Encoding::xml || encoding == Encoding::json)) {
      diagnostics_
          .add(body_, initializer.name.offset, "duplicate-field",
               fmt::format("{} has two values for {}", describe(node), field.name))
          .subjects = {{node, initializer.field}};
    }
  }

  /// It may belong to a dialect, so it can affect any field of its node.
  void reportUnknownField(std::uint32_t node, const FieldInitializer& initializer) {
    const std::string_view name = source_[initializer.name];
    // X3DOM applies the CSS transform of a Transform.
    const bool isCssTransform = equalIgnoringCase(name, "style") &&
                                body_.nodes[node].type->isRow() &&
                                initializer.kind == FieldInitializer::Kind::text &&
                                source_[initializer.value].contains("transform");
    if (isHarmlessField(name) && !isCssTransform) return;
    NearestName nearest(name);
    for (const Field& field : body_.nodes[node].type->fields) nearest.consider(field.name);
    diagnostics_
        .add(body_, initializer.name.offset, "unknown-field",
             fmt::format("{} has no field '{}'", describe(node), truncateText(name)),
             nearest.formatHelp())
        .subjects = {{node, invalidField}};
  }

  /// `nullopt` unless the text is a valid value of the field's type.
  [[nodiscard]] std::optional<Value> parseInitializer(const FieldInitializer& initializer,
                                                      const Field& field) const {
    if (initializer.kind != FieldInitializer::Kind::text || field.type.element == Element::Node) {
      return {};
    }
    std::optional<ValueProblem> problem;
    auto value =
        parseValue(source_[initializer.value], field.type, body_.document->encoding, problem);
    return problem ? std::nullopt : value;
  }

  void linkToInterface(std::uint32_t node, FieldInitializer& initializer) {
    const NodeType& type = *body_.nodes[node].type;
    const FieldIndex innerField = type.findAny(source_[initializer.name]);
    if (innerField == invalidField) return reportUnknownField(node, initializer);
    const auto report = [&](std::string code, std::string message, std::string help = {}) {
      diagnostics_
          .add(body_, initializer.name.offset, std::move(code), std::move(message), std::move(help))
          .subjects = {{node, innerField}};
    };
    if (body_.outer == nullptr || node == 0) {
      return report("misplaced", "IS is allowed only in the body of a PROTO");
    }
    const NodeType& interface = *body_.nodes[0].type;
    const FieldIndex linked = interface.findAny(source_[initializer.value]);
    if (linked == invalidField) {
      NearestName nearest(source_[initializer.value]);
      for (const Field& field : interface.fields) nearest.consider(field.name);
      return report("unknown-field",
                    fmt::format("{} has no field '{}'", describe(0), source_[initializer.value]),
                    nearest.formatHelp());
    }
    const Field& inner = type.fields[innerField];
    const Field& outer = interface.fields[linked];
    // A FixedRotation axis may be a name. An orbit's epoch may be a date, and any element SFFloat.
    const bool acceptsString = type.isModifier() && outer.type == FieldType{Element::String, false};
    const bool acceptsScalar = type.role == Role::orbit && outer.type.width() == 1 &&
                               !outer.type.multiple && outer.type.element != Element::Node;
    if (inner.type != outer.type && !acceptsString && !acceptsScalar) {
      return report("type-mismatch",
                    fmt::format("IS connects {} of {}, an {}, to {}, an {}", inner.name,
                                describe(node), inner.type.name(), outer.name, outer.type.name()));
    }
    initializer.field = innerField;
    initializer.linkedField = linked;
  }

  /// A USE is a reference, so field values on it are ignored.
  void checkUse(const NodeSyntax& use) {
    const NodeType* type = use.target == invalidIndex ? nullptr : body_.nodes[use.target].type;
    for (auto i = use.firstInitializer; i != invalidIndex && type != nullptr;
         i = body_.initializers[i].next) {
      const FieldInitializer& initializer = body_.initializers[i];
      const FieldIndex field = type->find(source_[initializer.name]);
      if (field == invalidField || repeatsValue(initializer, use.target, type->fields[field])) {
        continue;
      }
      diagnostics_
          .add(body_, initializer.name.offset, "field-on-use",
               fmt::format("a USE of '{}' cannot have its own {}", source_[use.name],
                           type->fields[field].name),
               "put the USE inside a node of its own")
          .subjects = {{use.target, field}};
    }
  }

  /// Some tools write default values on a USE, or copy those of the DEF.
  [[nodiscard]] bool repeatsValue(const FieldInitializer& initializer, std::uint32_t target,
                                  const Field& field) const {
    const std::optional<Value> value = parseInitializer(initializer, field);
    bool repeats = !value || *value == field.defaultValue;
    for (auto i = body_.nodes[target].firstInitializer; i != invalidIndex;
         i = body_.initializers[i].next) {
      const FieldInitializer& original = body_.initializers[i];
      repeats |= source_[original.name] == source_[initializer.name] &&
                 parseInitializer(original, field) == value;
    }
    return repeats;
  }

  ScopeDefinition& body_;
  const Source& source_;
  ScopeDiagnostics& diagnostics_;
};

}  // namespace

void linkInitializers(ScopeDefinition& body, ScopeDiagnostics& diagnostics) {
  InitializerLinker(body, diagnostics).link();
}

}  // namespace orrery
