// Character encoding conversion.
#pragma once

#include <memory>
#include <string>
#include <string_view>

namespace orrery {

inline constexpr std::string_view utf8ByteOrderMark = "\xEF\xBB\xBF";

/// The encoding that a byte order mark or an XML declaration at the start of
/// `bytes` specifies. Empty for UTF-8.
[[nodiscard]] std::string detectEncoding(std::string_view bytes);

class Transcoder {
 public:
  /// Throws if an encoding is unknown. `fileName` is for diagnostics.
  Transcoder(std::string from, const std::string& to, std::string fileName);

  /// Converts the next chunk and appends it to `output`. A chunk may end within a character unless
  /// `isLast`. Throws at an invalid byte sequence.
  void convert(std::string_view chunk, bool isLast, std::string& output);

 private:
  std::string from_;
  std::string fileName_;
  std::shared_ptr<void> converter_;
  std::string pending_;
  std::size_t byteOffset_ = 0;
  std::size_t lineNumber_ = 1;
};

}  // namespace orrery
