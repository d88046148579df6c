// The text of a file, and the mapping from byte offsets to line and column.
#pragma once

#include <cstdint>
#include <mutex>
#include <string>
#include <string_view>
#include <vector>

#include "orrery/diagnostic.hpp"

namespace orrery {

/// A byte range of a Source.
struct Span {
  std::uint32_t offset = 0;
  std::uint32_t size = 0;

  [[nodiscard]] bool empty() const { return size == 0; }
};

class Source {
 public:
  /// `text` is UTF-8 without a byte order mark.
  Source(std::string name, std::string text) : name_(std::move(name)), text_(std::move(text)) {}

  [[nodiscard]] const std::string& getName() const { return name_; }
  [[nodiscard]] std::string_view getText() const { return text_; }

  [[nodiscard]] std::string_view operator[](Span span) const {
    const char* start = span.offset < text_.size() ? text_.data() + span.offset
                                                   : decoded_.data() + (span.offset - text_.size());
    return {start, span.size};
  }
  /// Stores text that is derived from the text at offset `origin`, such as an unescaped string.
  /// Invalidates string views of earlier decoded spans.
  Span addDecoded(std::string_view decoded, std::uint32_t origin);

  /// The offset in `getText()` that `offset` corresponds to, also for a decoded span.
  [[nodiscard]] std::uint32_t getOrigin(std::uint32_t offset) const;
  /// As `getLocation(offset).line`, in time independent of the line length.
  [[nodiscard]] std::uint32_t getLineNumber(std::uint32_t offset) const;
  [[nodiscard]] Location getLocation(std::uint32_t offset) const;

 private:
  struct Decoding {
    std::uint32_t offset;
    std::uint32_t origin;
  };

  std::string name_;
  std::string text_;
  std::string decoded_;
  std::vector<Decoding> decodings_;
  mutable std::once_flag indexed_;
  mutable std::vector<std::uint32_t> lineStarts_;
};

}  // namespace orrery
