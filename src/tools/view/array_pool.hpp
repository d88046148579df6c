// The numeric arrays of a page. viewer/page_data.ts defines their format.
#pragma once

#include <cstdint>
#include <glm/ext/vector_float3.hpp>
#include <nlohmann/json.hpp>
#include <span>
#include <string>
#include <unordered_map>
#include <vector>

namespace orrery {

/// A fixed number of components for each sample. Stores one sample as long as all are equal.
class SampleTrack {
 public:
  /// NaN counts as equal to itself.
  void append(std::span<const double> sample);

  [[nodiscard]] std::size_t getComponentCount() const { return componentCount_; }
  [[nodiscard]] bool isConstant() const { return values_.size() == componentCount_; }
  [[nodiscard]] std::span<const double> getSample(std::size_t index) const {
    return std::span(values_).subspan(isConstant() ? 0 : index * componentCount_, componentCount_);
  }
  /// Returns all samples of the first component, then all of the second, and so on.
  [[nodiscard]] std::vector<double> transposeSamples() const;

 private:
  std::vector<double> values_;
  std::size_t componentCount_ = 0;
  std::size_t sampleCount_ = 0;
};

/// Each `add` returns an ArrayId. Equal arrays are stored once.
class ArrayPool {
 public:
  std::size_t add(std::span<const std::uint32_t> values);
  std::size_t add(std::span<const float> values);
  std::size_t add(std::span<const double> values);
  std::size_t add(std::span<const glm::vec3> values);

  /// Sets the members "arrays" and "buffer".
  void writeTo(nlohmann::json& page) const;

 private:
  std::size_t addBytes(std::string_view type, std::span<const std::byte> bytes, std::size_t length);

  std::vector<std::byte> buffer_;
  nlohmann::json arrays_ = nlohmann::json::array();
  std::unordered_multimap<std::size_t, std::size_t> idsByHash_;
};

}  // namespace orrery
