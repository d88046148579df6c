#include "space_options.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>

namespace orrery::cli {

std::vector<Option> SpaceOptions::declare(const std::vector<Option>& commandOptions) {
  std::vector<Option> options = {
      makeSceneArgument(scene),
      {"NODE", &node, "", "A row's label, as 'orrery tree' lists them", true},
      makeTimeOption(at),
      {"--in", &space, "SPACE", "A row's label, or world (the default)"}};
  options.append_range(commandOptions);
  options.push_back(makeJsonOption(json));
  playing.declare(options);
  loading.declare(options);
  return options;
}

Spaces SpaceOptions::load() const {
  Options options = playing.options();
  Scene loaded = loading.load(scene, options);
  return Spaces(std::move(loaded), at.value_or(0), std::move(options));
}

Option makeNumbersOption(std::string name, std::vector<double>& numbers, std::string valueName,
                         std::string help, std::vector<std::string> excludes) {
  const auto count = static_cast<int>(1 + std::count(valueName.begin(), valueName.end(), ' '));
  return {.names = std::move(name),
          .target = &numbers,
          .valueName = std::move(valueName),
          .help = std::move(help),
          .valueCount = count,
          .excludes = std::move(excludes)};
}

glm::dvec3 toVector(std::span<const double> numbers) {
  return {numbers[0], numbers[1], numbers[2]};
}

void ResultWriter::add(const std::string& name, std::span<const double> numbers) {
  double magnitude = 0;
  for (const double number : numbers) magnitude = std::max(magnitude, std::abs(number));
  const double roundingError = std::min(1e-15 * magnitude, 1e-12);
  nlohmann::ordered_json exact;
  std::string rounded;
  for (const double number : numbers) {
    if (std::abs(number) < 1e15 && number == std::trunc(number)) {
      exact.push_back(static_cast<std::int64_t>(number));
    } else {
      exact.push_back(number);
    }
    rounded += fmt::format("{}{:.14g}", rounded.empty() ? "" : " ",
                           std::abs(number) <= roundingError ? 0 : number);
  }
  add(name, std::move(exact), rounded);
}

void ResultWriter::add(const std::string& name, const glm::dvec3& vector) {
  add(name, std::array{vector.x, vector.y, vector.z});
}

void ResultWriter::add(const std::string& name, nlohmann::ordered_json value,
                       std::string_view text) {
  object_[name] = std::move(value);
  if (!text.empty()) text_ += fmt::format("{:<12}{}\n", name, text);
}

}  // namespace orrery::cli
