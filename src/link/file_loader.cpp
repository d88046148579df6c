#include "link/file_loader.hpp"

#include <fmt/format.h>

#include "base/strings.hpp"
#include "formats/readers.hpp"
#include "io/text_file.hpp"
#include "io/url.hpp"

namespace orrery {
namespace {

std::filesystem::path getCanonicalPath(const std::filesystem::path& path) {
  std::error_code error;
  const std::filesystem::path canonical = std::filesystem::canonical(path, error);
  return error ? path : canonical;
}

}  // namespace

Diagnostic FileLoader::Result::describeFailure(std::string_view subject, Location location) const {
  const bool isLocal = networkUrl.empty();
  return {Severity::error, isLocal ? "missing-file" : "unresolved-url", std::move(location),
          fmt::format("{} cannot be loaded: {}", subject,
                      reasons.empty() ? "its url is empty" : reasons),
          isLocal ? "" : "--url-map PREFIX=DIRECTORY maps network URLs to local copies"};
}

FileLoader::File FileLoader::readFile(const std::string& name,
                                      const std::function<std::string()>& getBytes) {
  try {
    auto document = readDocument(name, getBytes(), {graph_->urlMap, true});
    return {graph_->documents.emplace_back(std::move(document)).get()};
  } catch (const Error& error) {
    if (error.diagnostics().front().code == "limit") throw;
    return {nullptr, error.diagnostics().front()};
  }
}

const FileLoader::File* FileLoader::findFile(const std::string& url, const Document& base) {
  const auto [entry, isNewUrl] = filesByUrl_.try_emplace({&base, url});
  std::optional<File>& file = entry->second;
  if (!isNewUrl) return file ? &*file : nullptr;
  if (isDataUrl(url)) {
    // The name keeps the directory of `base`, against which URLs in the payload resolve.
    file = readFile(base.source.getName() + " (data URL)", [&] {
      std::optional<std::string> payload = decodeDataUrl(url);
      if (!payload) throw Error("cannot-read", "malformed data URL");
      return std::move(*payload);
    });
  } else if (const auto path = resolveUrl(url, base.source.getName(), graph_->urlMap)) {
    Document& root = *graph_->documents.front();
    if (filesByPath_.empty() && !root.path.empty()) {
      filesByPath_[getCanonicalPath(root.path)].document = &root;
    }
    const auto [cached, isNewFile] = filesByPath_.try_emplace(getCanonicalPath(*path));
    if (isNewFile) {
      cached->second = readFile(path->string(), [&] { return readBytes(*path); });
      if (cached->second.document != nullptr) cached->second.document->path = *path;
    }
    file = cached->second;
  }
  return file ? &*file : nullptr;
}

FileLoader::Result FileLoader::load(std::span<const std::string> urls,
                                    std::span<const Document* const> bases, const Filter& filter) {
  constexpr std::size_t maxReasonCount = 3;
  Result result;
  std::size_t reasonCount = 0;
  for (const std::string& url : urls) {
    const File* file = nullptr;
    for (const Document* base : bases) file = file != nullptr ? file : findFile(url, *base);
    std::string reason = "no such regular file";
    if (file != nullptr && file->document != nullptr) {
      reason = filter ? filter(*file->document, getUrlFragment(url)) : "";
      if (reason.empty()) {
        result.document = file->document;
        break;
      }
    } else if (file != nullptr) {
      reason = file->error.message;
      const bool isScene = file->error.code != "not-a-scene" && file->error.code != "cannot-read";
      if (isScene && !result.syntaxError) result.syntaxError = file->error;
    } else if (url.starts_with('/') && !url.starts_with("//")) {
      reason += " (--url-map /=DIRECTORY sets the root of a web site)";
    } else if (isNetworkUrl(url)) {
      reason = "orrery does not access the network";
      if (result.networkUrl.empty()) result.networkUrl = trimWhitespace(url);
    }
    if (++reasonCount == maxReasonCount + 1) result.reasons += "; ...";
    if (reasonCount > maxReasonCount) continue;
    result.reasons += fmt::format("{}'{}': {}", reasonCount == 1 ? "" : "; ",
                                  isDataUrl(url) ? truncateText(url) : url.substr(0, 300), reason);
  }
  return result;
}

}  // namespace orrery
