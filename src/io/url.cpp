#include "io/url.hpp"

#include <fmt/format.h>
#include <unistd.h>
#include <uriparser/Uri.h>

#include <algorithm>
#include <array>
#include <cctype>
#include <climits>
#include <memory>

#include "base/strings.hpp"

namespace orrery {
namespace {

namespace fs = std::filesystem;

std::string decodePercentEscapes(std::string_view text) {
  std::string decoded(text);
  decoded.resize(uriUnescapeInPlaceExA(decoded.data(), URI_FALSE, URI_BR_DONT_TOUCH) -
                 decoded.data());
  return decoded;
}

/// Percent-encodes what browsers accept in a URL and RFC 3986 does not. If `isFileName`, also
/// encodes '%', '?' and '#'; otherwise removes the query and the fragment.
std::string escapeUrl(std::string_view text, bool isFileName) {
  if (!isFileName) text = text.substr(0, text.find_first_of("?#"));
  const auto isHexAt = [&](std::size_t i) {
    return i < text.size() && std::isxdigit(static_cast<unsigned char>(text[i])) != 0;
  };
  std::string escaped;
  for (std::size_t i = 0; i < text.size(); ++i) {
    const char c = text[i] == '\\' ? '/' : text[i];
    const bool isLetter = toLowerCase(c) >= 'a' && toLowerCase(c) <= 'z';
    if (isLetter || isDigit(c) || std::string_view("-._~!$&'()*+,;=:@/").contains(c) ||
        (c == '%' && !isFileName && isHexAt(i + 1) && isHexAt(i + 2))) {
      escaped += c;
    } else {
      escaped += fmt::format("%{:02X}", static_cast<unsigned char>(c));
    }
  }
  return escaped;
}

/// RFC 3986, section 5.2. Returns an empty string if `reference` is malformed.
std::string resolveReference(const std::string& reference, const std::string& base) {
  std::array<UriUriA, 3> uris{};
  const auto freeAll = [](std::array<UriUriA, 3>* all) {
    for (UriUriA& uri : *all) uriFreeUriMembersA(&uri);
  };
  const std::unique_ptr<std::array<UriUriA, 3>, decltype(freeAll)> cleanup(&uris, freeAll);
  auto& [relative, absolute, resolved] = uris;
  int length = 0;
  if (uriParseSingleUriA(&relative, reference.c_str(), nullptr) != URI_SUCCESS ||
      uriParseSingleUriA(&absolute, base.c_str(), nullptr) != URI_SUCCESS ||
      uriAddBaseUriA(&resolved, &relative, &absolute) != URI_SUCCESS ||
      uriToStringCharsRequiredA(&resolved, &length) != URI_SUCCESS) {
    return {};
  }
  std::string text(length, '\0');
  uriToStringA(text.data(), &resolved, length + 1, nullptr);
  return text;
}

/// Files authored on Windows and macOS refer to one another in any letter case.
std::optional<fs::path> findFileIgnoringCase(fs::path path, const fs::path& relativePath) {
  std::error_code ignored;
  if (relativePath.native().contains('\0')) return std::nullopt;
  for (const fs::path& segment : relativePath) {
    if (fs::exists(path / segment, ignored)) {
      path /= segment;
      continue;
    }
    std::vector<fs::path> matches;
    for (fs::directory_iterator entry(path.empty() ? "." : path, ignored), end; entry != end;
         entry.increment(ignored)) {
      const fs::path name = entry->path().filename();
      if (equalIgnoringCase(name.native(), segment.native())) matches.push_back(name);
    }
    if (matches.size() != 1) return std::nullopt;
    path /= matches.front();
  }
  // Reading a device or a pipe could block or never end.
  if (!fs::is_regular_file(path, ignored) || access(path.c_str(), R_OK) != 0) return std::nullopt;
  return path == "-" ? "./-" : path;
}

std::optional<fs::path> findMappedFile(std::string url, std::span<const UrlMapping> urlMap) {
  if (isNetworkUrl(url) && !url.starts_with("//")) url = resolveReference(url, "file:///");
  url = decodePercentEscapes(url);
  for (const UrlMapping& mapping : urlMap) {
    const std::string prefix = decodePercentEscapes(mapping.prefix);
    if (!url.starts_with(prefix)) continue;
    const fs::path relativePath = fs::path(url.substr(prefix.size())).relative_path();
    if (auto file = findFileIgnoringCase(mapping.directory, relativePath)) return file;
  }
  return std::nullopt;
}

std::optional<fs::path> findLocalFile(std::string_view url, const fs::path& referrer) {
  for (const std::string_view scheme : {"file://localhost", "file://", "file:"}) {
    if (startsWithIgnoringCase(url, scheme)) url.remove_prefix(scheme.size());
  }
  std::error_code ignored;
  const fs::path workingDirectory = fs::current_path(ignored);
  fs::path directory = workingDirectory / referrer.parent_path();
  // Dot segments in a file system path follow symbolic links, unlike those in a URL.
  if (std::ranges::contains(directory, "..")) directory = fs::weakly_canonical(directory, ignored);
  constexpr std::string_view root = "file://localhost";
  const bool isAbsolute = url.starts_with('/');
  const std::string resolved =
      resolveReference(fmt::format("{}{}", isAbsolute ? "/." : "./", url),
                       fmt::format("{}{}", root, escapeUrl((directory / "").native(), true)));
  if (!resolved.starts_with(root)) return std::nullopt;
  const fs::path path = decodePercentEscapes(resolved.substr(root.size()));
  // A relative path stays relative, for diagnostics.
  const bool isRelative = !isAbsolute && referrer.is_relative();
  return findFileIgnoringCase({}, isRelative ? path.lexically_proximate(workingDirectory) : path);
}

/// The forgiving base64 decoding of the WHATWG Infra standard.
std::optional<std::string> decodeBase64(std::string_view text) {
  static constexpr auto digitValues = [] {
    constexpr std::string_view digits =
        "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789+/";
    std::array<std::uint8_t, 256> values{};
    values.fill(UINT8_MAX);
    for (std::uint8_t i = 0; i < 64; ++i) values[static_cast<unsigned char>(digits[i])] = i;
    return values;
  }();
  text = text.substr(0, text.find_last_not_of("= \t\r\n") + 1);
  std::string bytes;
  bytes.reserve(text.size() / 4 * 3 + 2);
  unsigned bits = 0;
  unsigned bitCount = 0;
  for (const char c : text) {
    const unsigned value = digitValues[static_cast<unsigned char>(c)];
    if (value == UINT8_MAX && isSpace(c)) continue;
    if (value == UINT8_MAX) return std::nullopt;
    bits = bits << 6U | value;
    bitCount += 6;
    if (bitCount < 8) continue;
    bitCount -= 8;
    bytes += static_cast<char>(bits >> bitCount);
  }
  return bitCount == 6 ? std::nullopt : std::optional(std::move(bytes));
}

/// Authors leave '#' unescaped in the payload of a `data:` URL, so only a name is its fragment.
std::size_t findFragmentStart(std::string_view url) {
  const std::size_t hash = url.rfind('#');
  const bool isPayload =
      isDataUrl(url) && url.find_first_of(" \t\r\n%<>{}\"'()", hash) != std::string_view::npos;
  return isPayload ? std::string_view::npos : hash;
}

}  // namespace

bool isNetworkUrl(std::string_view url) {
  url = trimWhitespace(url);
  if (url.starts_with("//")) return true;
  // One letter is a Windows drive.
  const std::size_t colon = url.find_first_of(":/\\#");
  return colon != std::string_view::npos && colon > 1 && url[colon] == ':' &&
         !startsWithIgnoringCase(url, "file:") && !isDataUrl(url);
}

std::optional<fs::path> resolveUrl(std::string_view url, const fs::path& referrer,
                                   std::span<const UrlMapping> urlMap) {
  url = trimWhitespace(url);
  if (url.size() > PATH_MAX || isDataUrl(url)) return std::nullopt;
  // Authors also write file names that contain '%', '?' or '#' without escaping them.
  std::vector<std::string> candidates{
      escapeUrl(url, false), escapeUrl(url.substr(0, url.find('#')), true), escapeUrl(url, true)};
  candidates.erase(std::ranges::unique(candidates).begin(), candidates.end());
  for (const std::string& candidate : candidates) {
    if (candidate.empty()) continue;
    if (auto file = findMappedFile(candidate, urlMap)) return file;
    if (isNetworkUrl(url)) continue;
    if (auto file = findLocalFile(candidate, referrer)) return file;
  }
  return std::nullopt;
}

std::string getUrlFragment(std::string_view url) {
  const std::size_t hash = findFragmentStart(url);
  if (hash == std::string_view::npos) return {};
  return decodePercentEscapes(trimWhitespace(url.substr(hash + 1)));
}

bool isDataUrl(std::string_view url) {
  return startsWithIgnoringCase(trimWhitespace(url), "data:");
}

std::optional<std::string> decodeDataUrl(std::string_view url) {
  url = url.substr(0, findFragmentStart(url));
  const std::size_t comma = url.find(',');
  if (!isDataUrl(url) || comma == std::string_view::npos) return std::nullopt;
  std::string payload = decodePercentEscapes(url.substr(comma + 1));
  const bool isBase64 = toLowerCase(trimWhitespace(url.substr(0, comma))).ends_with(";base64");
  return isBase64 ? decodeBase64(payload) : std::move(payload);
}

}  // namespace orrery
