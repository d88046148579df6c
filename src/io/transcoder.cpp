#include "io/transcoder.hpp"

#include <fmt/format.h>
#include <iconv.h>

#include <algorithm>
#include <array>
#include <cerrno>
#include <cstdint>

#include "base/strings.hpp"
#include "orrery/diagnostic.hpp"

namespace orrery {
namespace {

/// The token after `keyword` in the text of a tag.
std::string findEncodingLabel(std::string_view tag, std::string_view keyword) {
  const std::vector<std::string_view> tokens = split(tag, " \t\r\n=\"';/?");
  const auto found = std::ranges::find(tokens, keyword);
  if (tokens.end() - found < 2) return {};
  // A declaration that is readable byte by byte is not in UTF-16, whatever it specifies.
  return found[1].starts_with("utf") || found[1].ends_with("ascii") ? "" : std::string(found[1]);
}

}  // namespace

std::string detectEncoding(std::string_view bytes) {
  using namespace std::string_view_literals;
  if (bytes.starts_with("\xFF\xFE\0\0"sv)) return "UTF-32LE";
  if (bytes.starts_with("\0\0\xFE\xFF"sv)) return "UTF-32BE";
  if (bytes.starts_with("\xFF\xFE") || bytes.starts_with("<\0"sv)) return "UTF-16LE";
  if (bytes.starts_with("\xFE\xFF") || bytes.starts_with("\0<"sv)) return "UTF-16BE";
  if (!bytes.starts_with("<?xml")) return {};
  const std::string_view start = bytes.substr(0, 200);
  return findEncodingLabel(toLowerCase(start.substr(0, start.find("?>"))), "encoding");
}

Transcoder::Transcoder(std::string from, const std::string& to, std::string fileName)
    : from_(std::move(from)), fileName_(std::move(fileName)) {
  iconv_t converter = iconv_open(to.c_str(), from_.c_str());
  if (reinterpret_cast<std::intptr_t>(converter) == -1) {
    throw Error("bad-encoding", fmt::format("unknown encoding '{}'", to == "UTF-8" ? from_ : to),
                {fileName_, 1, 1}, "save the file as UTF-8");
  }
  converter_.reset(converter, iconv_close);
}

void Transcoder::convert(std::string_view chunk, bool isLast, std::string& output) {
  pending_ += chunk;
  char* in = pending_.data();
  std::size_t inLeft = pending_.size();
  int status = E2BIG;
  while (status == E2BIG) {
    std::array<char, 16384> buffer;  // NOLINT(cppcoreguidelines-pro-type-member-init)
    char* out = buffer.data();
    std::size_t outLeft = buffer.size();
    status = iconv(converter_.get(), &in, &inLeft, &out, &outLeft) == SIZE_MAX ? errno : 0;
    output.append(buffer.data(), out);
    lineNumber_ += std::count(buffer.data(), out, '\n');
  }
  byteOffset_ += pending_.size() - inLeft;
  pending_.erase(0, pending_.size() - inLeft);
  if (status == 0 || (status == EINVAL && !isLast)) return;
  throw Error("bad-encoding",
              fmt::format("invalid {} byte sequence at byte offset {}", from_, byteOffset_),
              {fileName_, static_cast<std::uint32_t>(lineNumber_), 1}, "save the file as UTF-8");
}

}  // namespace orrery
