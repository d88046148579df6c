#include "formats/gltf/gltf_asset.hpp"

#include <fmt/format.h>

#include <algorithm>

namespace orrery::gltf {

Diagnostic Asset::makeError(std::uint32_t offset, std::string code, std::string message,
                            std::string help) const {
  return {Severity::error, std::move(code), source->getLocation(offset), std::move(message),
          std::move(help)};
}

void Asset::fail(std::uint32_t offset, std::string code, std::string message,
                 std::string help) const {
  throw Error({makeError(offset, std::move(code), std::move(message), std::move(help))});
}

void Asset::checkIndex(Reference reference, std::size_t size, std::string_view arrayName) const {
  if (reference.index < size) return;
  fail(reference.offset, "bad-index",
       reference ? fmt::format("the index {} is out of range: '{}' has {} elements",
                               reference.index, arrayName, size)
                 : fmt::format("a required index into '{}' is missing", arrayName));
}

Reference findReference(const std::vector<NamedReference>& references, std::string_view name) {
  const auto found = std::ranges::find(references, name, &NamedReference::name);
  return found == references.end() ? Reference{} : found->reference;
}

}  // namespace orrery::gltf
