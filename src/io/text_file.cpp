#include "io/text_file.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <cstdio>

#include "base/limits.hpp"

namespace orrery {
namespace {

std::string convertEncoding(std::string_view bytes, const std::string& from, const std::string& to,
                            const std::string& name) {
  std::string converted;
  converted.reserve(bytes.size());
  Transcoder(from, to, name).convert(bytes, true, converted);
  return converted;
}

}  // namespace

std::string readBytes(const std::filesystem::path& path) {
  return ByteStream::fromFile(path).readAll();
}

std::string readRawBytes(const std::filesystem::path& path) {
  std::error_code error;
  const std::uintmax_t size = std::filesystem::file_size(path, error);
  if (error) throw Error("cannot-read", "cannot open: " + error.message(), {path.string()});
  if (size > limits::maxFileBytes) {
    throw Error("limit", fmt::format("the file is larger than {} MiB", limits::maxFileBytes >> 20U),
                {path.string()});
  }
  const std::unique_ptr<std::FILE, int (*)(std::FILE*)> file(std::fopen(path.c_str(), "rbe"),
                                                             std::fclose);
  std::string bytes(size, '\0');
  if (!file || std::fread(bytes.data(), 1, size, file.get()) != size) {
    throw Error("cannot-read", "cannot read: " + std::generic_category().message(errno),
                {path.string()});
  }
  return bytes;
}

std::string toUtf8(std::string bytes, const std::string& name) {
  if (const std::string encoding = detectEncoding(bytes); !encoding.empty()) {
    bytes = convertEncoding(bytes, encoding, "UTF-8", name);
  }
  if (bytes.starts_with(utf8ByteOrderMark)) bytes.erase(0, utf8ByteOrderMark.size());
  return bytes;
}

std::string fromUtf8(std::string_view text, std::string_view original, const std::string& name) {
  using namespace std::string_view_literals;
  const bool hasMark = std::ranges::any_of(
      std::array{utf8ByteOrderMark, "\xFF\xFE"sv, "\xFE\xFF"sv, "\0\0\xFE\xFF"sv},
      [&](std::string_view mark) { return original.starts_with(mark); });
  std::string marked = std::string(hasMark ? utf8ByteOrderMark : "").append(text);
  const std::string encoding = detectEncoding(original);
  return encoding.empty() ? marked : convertEncoding(marked, "UTF-8", encoding, name);
}

}  // namespace orrery
