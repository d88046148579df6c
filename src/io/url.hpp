// Resolution of URLs to local files, and `data:` URLs. Nothing is fetched from a network.
#pragma once

#include <filesystem>
#include <optional>
#include <span>
#include <string>
#include <string_view>

#include "orrery/options.hpp"

namespace orrery {

/// Resolves `url` against the file `referrer` by RFC 3986, and returns the path if it is a readable
/// regular file. Letter case may differ from the file name if the match is unique.
[[nodiscard]] std::optional<std::filesystem::path> resolveUrl(std::string_view url,
                                                              const std::filesystem::path& referrer,
                                                              std::span<const UrlMapping> urlMap);

/// Whether `url` has an authority, or a scheme other than "file" and "data".
[[nodiscard]] bool isNetworkUrl(std::string_view url);

/// The percent-decoded text after '#', or an empty string.
[[nodiscard]] std::string getUrlFragment(std::string_view url);

[[nodiscard]] bool isDataUrl(std::string_view url);
/// The payload of a `data:` URL (RFC 2397), or `nullopt` if `url` is malformed.
[[nodiscard]] std::optional<std::string> decodeDataUrl(std::string_view url);

}  // namespace orrery
