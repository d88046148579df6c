#include "tools/view/array_pool.hpp"

#include <zlib.h>

#include <algorithm>
#include <bit>
#include <new>

namespace orrery {
namespace {

static_assert(std::endian::native == std::endian::little);

std::string_view toCharacters(std::span<const std::byte> bytes) {
  return {reinterpret_cast<const char*>(bytes.data()), bytes.size()};
}

/// Without padding, which browsers do not require.
std::string encodeBase64(std::span<const unsigned char> bytes) {
  constexpr std::string_view digits =
      "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789+/";
  std::string text;
  unsigned bits = 0, bitCount = 0;
  for (const unsigned char byte : bytes) {
    bits = bits << 8U | byte;
    for (bitCount += 8; bitCount >= 6; bitCount -= 6) text += digits[bits >> (bitCount - 6) & 63U];
  }
  if (bitCount > 0) text += digits[bits << (6 - bitCount) & 63U];
  return text;
}

}  // namespace

void SampleTrack::append(std::span<const double> sample) {
  if (sampleCount_++ == 0) {
    componentCount_ = sample.size();
  } else if (isConstant()) {
    if (toCharacters(std::as_bytes(sample)) == toCharacters(std::as_bytes(getSample(0)))) return;
    const std::vector<double> first = values_;
    for (std::size_t i = 2; i < sampleCount_; ++i) values_.append_range(first);
  }
  values_.append_range(sample);
}

std::vector<double> SampleTrack::transposeSamples() const {
  if (isConstant()) return values_;
  std::vector<double> result(values_.size());
  for (std::size_t i = 0; i < values_.size(); ++i) {
    result[i % componentCount_ * sampleCount_ + i / componentCount_] = values_[i];
  }
  return result;
}

std::size_t ArrayPool::add(std::span<const std::uint32_t> values) {
  return addBytes("uint32", std::as_bytes(values), values.size());
}

std::size_t ArrayPool::add(std::span<const float> values) {
  return addBytes("float32", std::as_bytes(values), values.size());
}

std::size_t ArrayPool::add(std::span<const double> values) {
  return addBytes("float64", std::as_bytes(values), values.size());
}

std::size_t ArrayPool::add(std::span<const glm::vec3> values) {
  static_assert(sizeof(glm::vec3) == 3 * sizeof(float));
  return addBytes("float32", std::as_bytes(values), 3 * values.size());
}

std::size_t ArrayPool::addBytes(std::string_view type, std::span<const std::byte> bytes,
                                std::size_t length) {
  const std::size_t hash = std::hash<std::string_view>{}(toCharacters(bytes));
  for (auto [entry, end] = idsByHash_.equal_range(hash); entry != end; ++entry) {
    const nlohmann::json& array = arrays_[entry->second];
    if (array[0].get_ref<const std::string&>() != type || array[2] != length) continue;
    const auto stored = std::span(buffer_).subspan(array[1].get<std::size_t>(), bytes.size());
    if (toCharacters(stored) == toCharacters(bytes)) return entry->second;
  }
  // A typed array must start at a multiple of its element size.
  buffer_.resize((buffer_.size() + 7) / 8 * 8);
  idsByHash_.emplace(hash, arrays_.size());
  arrays_.push_back({type, buffer_.size(), length});
  buffer_.append_range(bytes);
  return arrays_.size() - 1;
}

void ArrayPool::writeTo(nlohmann::json& page) const {
  uLongf size = compressBound(buffer_.size());
  std::vector<unsigned char> compressed(size);
  if (compress2(compressed.data(), &size, reinterpret_cast<const Bytef*>(buffer_.data()),
                buffer_.size(), Z_BEST_SPEED) != Z_OK) {
    throw std::bad_alloc();
  }
  page["arrays"] = arrays_;
  page["buffer"] = encodeBase64(std::span(compressed).first(size));
}

}  // namespace orrery
