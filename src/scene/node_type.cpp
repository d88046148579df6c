#include "scene/node_type.hpp"

#include "base/strings.hpp"

namespace orrery {
namespace {

constexpr std::array<std::string_view, 4> accessNames{"initializeOnly", "inputOnly", "outputOnly",
                                                      "inputOutput"};
constexpr std::array<std::string_view, 4> vrmlAccessNames{"field", "eventIn", "eventOut",
                                                          "exposedField"};
constexpr std::string_view inputPrefix = "set_";
constexpr std::string_view outputSuffix = "_changed";

/// The first field for which `matches(field, equal)` is true. Exact matches take precedence.
template <class Matches>
FieldIndex findField(const std::vector<Field>& fields, Matches matches) {
  const auto search = [&](auto equal) {
    for (std::size_t i = 0; i < fields.size(); ++i) {
      if (matches(fields[i], equal)) return static_cast<FieldIndex>(i);
    }
    return invalidField;
  };
  const FieldIndex exact = search(std::equal_to<std::string_view>());
  return exact != invalidField ? exact : search(equalIgnoringCase);
}

template <class Equal>
bool hasFieldName(const Field& field, std::string_view name, Equal equal) {
  return equal(field.name, name) || (!field.synonym.empty() && equal(field.synonym, name));
}

std::string_view stripInputPrefix(std::string_view name) {
  return startsWithIgnoringCase(name, inputPrefix) ? name.substr(inputPrefix.size()) : name;
}

std::string_view stripOutputSuffix(std::string_view name) {
  const std::size_t stem = name.size() - std::min(name.size(), outputSuffix.size());
  return equalIgnoringCase(name.substr(stem), outputSuffix) ? name.substr(0, stem) : name;
}

template <class AccessPredicate, class Stem>
FieldIndex findRouteEnd(const std::vector<Field>& fields, std::string_view name,
                        AccessPredicate isAllowed, Stem stem) {
  for (std::size_t i = 0; i < fields.size(); ++i) {
    if (fields[i].name == name && isAllowed(fields[i].access)) return static_cast<FieldIndex>(i);
  }
  const std::string_view baseName = stem(name);
  return findField(fields, [&](const Field& field, auto equal) {
    return isAllowed(field.access) &&
           (hasFieldName(field, baseName, equal) || equal(stem(field.name), baseName) ||
            equal(field.name, name));
  });
}

}  // namespace

std::optional<Access> parseAccess(std::string_view name) {
  for (std::size_t i = 0; i < accessNames.size(); ++i) {
    if (equalIgnoringCase(name, accessNames[i]) || equalIgnoringCase(name, vrmlAccessNames[i])) {
      return static_cast<Access>(i);
    }
  }
  return std::nullopt;
}

std::string_view toString(Access access) { return accessNames[static_cast<std::size_t>(access)]; }

FieldIndex NodeType::find(std::string_view fieldName) const {
  return findField(fields, [&](const Field& field, auto equal) {
    return hasFieldName(field, fieldName, equal);
  });
}

FieldIndex NodeType::findInput(std::string_view fieldName) const {
  return findRouteEnd(fields, fieldName, isInput, stripInputPrefix);
}

FieldIndex NodeType::findOutput(std::string_view fieldName) const {
  return findRouteEnd(fields, fieldName, isOutput, stripOutputSuffix);
}

FieldIndex NodeType::findAny(std::string_view fieldName) const {
  FieldIndex index = find(fieldName);
  if (index == invalidField) index = findOutput(fieldName);
  return index == invalidField ? findInput(fieldName) : index;
}

RouteFields resolveRouteFields(const NodeType& fromType, std::string_view fromField,
                               const NodeType& toType, std::string_view toField) {
  const FieldIndex from = fromType.findOutput(fromField);
  const FieldIndex to = toType.findInput(toField);
  return {from, to,
          from != invalidField && to != invalidField &&
              fromType.fields[from].type == toType.fields[to].type};
}

}  // namespace orrery
