// Options and output that `query` and `place` share.
#pragma once

#include <nlohmann/json.hpp>

#include "common.hpp"
#include "orrery/spaces.hpp"

namespace orrery::cli {

/// SCENE NODE --at --in --json, and the options for playing and loading.
struct SpaceOptions {
  std::string scene;
  std::string node;
  std::optional<double> at;
  std::string space{worldSpace};
  bool json = false;
  PlayingOptions playing;
  LoadingOptions loading;

  /// All options, with `commandOptions` after --in.
  [[nodiscard]] std::vector<Option> declare(const std::vector<Option>& commandOptions);
  [[nodiscard]] Spaces load() const;
};

/// An option that takes one number for each word of `valueName`.
[[nodiscard]] Option makeNumbersOption(std::string name, std::vector<double>& numbers,
                                       std::string valueName, std::string help,
                                       std::vector<std::string> excludes = {});
[[nodiscard]] glm::dvec3 toVector(std::span<const double> numbers);

/// Formats named values as rounded text with one on each line, or as one exact JSON object.
class ResultWriter {
 public:
  explicit ResultWriter(bool isJson) : isJson_(isJson) {}

  void add(const std::string& name, std::span<const double> numbers);
  void add(const std::string& name, const glm::dvec3& vector);
  /// `text` describes `value` for the text format. If it is empty, the line is omitted.
  void add(const std::string& name, nlohmann::ordered_json value, std::string_view text);
  [[nodiscard]] std::string getText() const { return isJson_ ? object_.dump() + '\n' : text_; }

 private:
  bool isJson_;
  nlohmann::ordered_json object_;
  std::string text_;
};

}  // namespace orrery::cli
