// Parses one line of a CSV or JSON lines dump.
#pragma once

#include <memory>

#include "base/escape.hpp"
#include "tools/dump/precision.hpp"

namespace orrery {

struct DumpRow {
  Moment moment;
  Pose pose;
  std::string_view label;  ///< As written, including quotes.
  /// The length of the prefix of the line that contains only the moment; or 0.
  std::size_t momentSize;
};

/// Thrown by a parser, and located by its caller.
struct LineError {
  std::string_view text;  ///< A part of the line, whose start is the location.
  std::string message;
  std::string help{};
};

struct RowPrecisions {
  PrecisionEstimator times;
  PrecisionEstimator poses;
};

/// May be shared between threads.
class RowParser {
 public:
  virtual ~RowParser() = default;

  /// False for a line that contains no row, such as an empty one.
  virtual bool parse(std::string_view line, DumpRow& row, RowPrecisions& precisions) const = 0;
  [[nodiscard]] virtual std::string label(std::string_view written) const = 0;
};

/// A comment, or the fence of a Markdown block.
[[nodiscard]] bool isCommentLine(std::string_view line);
/// Null unless `line` names every column.
[[nodiscard]] std::unique_ptr<RowParser> makeCsvParser(std::string_view line);
[[nodiscard]] std::unique_ptr<RowParser> makeJsonParser();

}  // namespace orrery
