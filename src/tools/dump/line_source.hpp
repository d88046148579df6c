// A text file as batches of lines, in constant memory.
#pragma once

#include <optional>
#include <span>
#include <vector>

#include "io/byte_stream.hpp"

namespace orrery {

struct Line {
  std::string_view text;  ///< UTF-8, without its ending.
  std::size_t number;
  bool isTerminated;  ///< False if the file ends without a line ending.
};

/// Accepts the encodings of `ByteStream::readText`, and LF, CRLF or CR as the line ending.
class LineSource {
 public:
  explicit LineSource(ByteStream bytes);

  [[nodiscard]] const ByteStream& bytes() const { return bytes_; }
  /// The next line, which `skip` consumes.
  [[nodiscard]] std::optional<Line> peek();
  void skip();
  /// About a megabyte of lines; none at the end. With `csvQuotes`, a quoted cell may span lines.
  /// They remain valid during the next call, so that one batch can be parsed while another is read.
  [[nodiscard]] std::span<const Line> readBatch(bool csvQuotes);

  /// The location of the start of `part`, which is a part of the line's text.
  [[nodiscard]] Location locate(const Line& line, std::string_view part) const;

 private:
  /// Reads more text, and keeps what has not been returned yet. False at the end.
  bool refill();
  /// The line that starts at `next_`, if all of it has been read. Sets `after_`.
  std::optional<Line> findLine(bool csvQuotes);

  ByteStream bytes_;
  struct Buffer {
    std::unique_ptr<char[]> bytes;
    std::size_t capacity = 0;
  };
  Buffer buffer_;
  Buffer previousBuffer_;
  bool isBufferInUse_ = false;  // Whether the last batch refers to `buffer_`.
  std::string_view text_;
  bool atEnd_ = false;
  char ending_ = '\n';
  std::size_t next_ = 0;
  std::size_t nextNumber_ = 1;
  std::size_t after_ = 0;
  std::size_t afterNumber_ = 1;
  std::vector<Line> lines_;
  std::vector<Line> previousLines_;
};

}  // namespace orrery
