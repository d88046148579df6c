// Typed access to TOML values, with located errors.
#pragma once

#include <fmt/format.h>
#include <fmt/ranges.h>
#include <toml++/toml.h>

#include <algorithm>
#include <functional>
#include <sstream>

#include "base/source.hpp"
#include "base/strings.hpp"
#include "orrery/times.hpp"

namespace orrery {

[[nodiscard]] inline Location locateToml(const Source& source, toml::source_position position) {
  const std::string_view text = source.getText();
  std::size_t offset = 0;
  for (std::uint32_t line = 1; line < position.line; ++line) {
    offset = std::min(text.find('\n', offset), text.size() - 1) + 1;
  }
  for (std::uint32_t column = 1; column < position.column && offset < text.size(); ++column) {
    ++offset;
    while (offset < text.size() && isContinuationByte(text[offset])) ++offset;
  }
  return source.getLocation(static_cast<std::uint32_t>(offset));
}

/// A value, and the key that errors name.
class TomlValue {
 public:
  TomlValue(const Source& source, const toml::node& node, std::string_view key)
      : source_(&source), node_(&node), key_(key) {}

  [[nodiscard]] std::string_view getKey() const { return key_; }
  [[nodiscard]] bool isTable() const { return node_->is_table(); }
  [[nodiscard]] Location locate() const { return locateToml(*source_, node_->source().begin); }
  [[noreturn]] void fail(std::string message, std::string help = {}) const {
    throw Error("bad-suite", std::move(message), locate(), std::move(help));
  }
  /// Calls `action`, and gives its errors this location if they have no line.
  template <class Action>
  auto callLocated(Action action) const {
    try {
      return action();
    } catch (const Error& error) {
      std::vector<Diagnostic> diagnostics = error.diagnostics();
      for (Diagnostic& diagnostic : diagnostics) {
        if (diagnostic.location.line != 0) continue;
        if (!diagnostic.location.file.empty())
          diagnostic.message.insert(0, diagnostic.location.file + ": ");
        diagnostic.location = locate();
      }
      throw Error(std::move(diagnostics));
    }
  }

  [[nodiscard]] bool getBoolean() const {
    return require(node_->value_exact<bool>(), "true or false");
  }
  [[nodiscard]] std::int64_t getInteger() const {
    return require(node_->value_exact<std::int64_t>(), "an integer");
  }
  [[nodiscard]] double getNumber() const {
    return node_->is_integer() ? static_cast<double>(getInteger())
                               : require(node_->value_exact<double>(), "a number");
  }
  [[nodiscard]] std::string getString() const {
    return require(node_->value_exact<std::string>(), "a string");
  }
  /// A string, or the text of a number, a boolean or a date.
  [[nodiscard]] std::string getText() const {
    if (node_->is_number()) return fmt::to_string(getNumber());
    if (node_->is_boolean()) return fmt::to_string(getBoolean());
    std::ostringstream text;
    if (const auto* date = node_->as_date()) text << date->get();
    if (const auto* dateTime = node_->as_date_time()) text << dateTime->get();
    return text.view().empty() ? getString() : text.str();
  }
  [[nodiscard]] double getDuration() const {
    return require(parseDuration(getText()), "seconds, or a duration such as \"2min\"");
  }
  [[nodiscard]] TimeValue getTime() const {
    return require(parseTime(getText()), "seconds, a duration such as \"2min\", or a date");
  }

  /// The elements of an array, or else this value alone.
  [[nodiscard]] std::vector<TomlValue> getElements() const {
    if (!node_->is_array()) return {*this};
    std::vector<TomlValue> elements;
    for (const toml::node& element : *node_->as_array())
      elements.emplace_back(*source_, element, key_);
    return elements;
  }
  [[nodiscard]] std::vector<std::string> getStrings() const {
    std::vector<std::string> strings;
    for (const TomlValue& element : getElements()) strings.push_back(element.getString());
    return strings;
  }
  [[nodiscard]] std::vector<TomlValue> getMembers() const {
    std::vector<TomlValue> members;
    for (const auto& [key, node] : getTable()) members.emplace_back(*source_, node, key.str());
    return members;
  }

  using Handler = std::pair<std::string_view, std::function<void(const TomlValue&)>>;
  /// Calls the handler of each member, in the order of `handlers`. In a key, `_` equals `-`.
  void visitMembers(std::initializer_list<Handler> handlers) const {
    std::vector<std::optional<TomlValue>> members(handlers.size());
    for (const auto& [key, node] : getTable()) {
      std::string name(key.str());
      std::ranges::replace(name, '_', '-');
      const auto index = static_cast<std::size_t>(
          std::ranges::find(handlers, name, &Handler::first) - handlers.begin());
      if (index == handlers.size()) failUnknownKey(key, handlers);
      members[index].emplace(*source_, node, key.str());
    }
    for (std::size_t i = 0; i < members.size(); ++i) {
      if (members[i]) handlers.begin()[i].second(*members[i]);
    }
  }

 private:
  template <class Type>
  Type require(std::optional<Type> value, std::string_view expected) const {
    if (!value) fail(fmt::format("'{}' requires {}", key_, expected));
    return std::move(*value);
  }

  [[nodiscard]] const toml::table& getTable() const {
    if (!isTable()) fail(fmt::format("'{}' requires a table", key_));
    return *node_->as_table();
  }

  [[noreturn]] void failUnknownKey(const toml::key& key,
                                   std::initializer_list<Handler> handlers) const {
    NearestName nearest(key.str());
    std::vector<std::string_view> names;
    for (const Handler& handler : handlers) nearest.consider(names.emplace_back(handler.first));
    throw Error("bad-suite", fmt::format("unknown key '{}'", key.str()),
                locateToml(*source_, key.source().begin),
                nearest.hasMatch() ? nearest.formatHelp()
                                   : fmt::format("the keys are {}", fmt::join(names, ", ")));
  }

  const Source* source_;
  const toml::node* node_;
  std::string_view key_;
};

}  // namespace orrery
