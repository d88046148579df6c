#include "tools/dump/row_parser.hpp"

#include <fast_float/fast_float.h>
#include <fmt/format.h>

#include <algorithm>
#include <bitset>
#include <cmath>
#include <nlohmann/json.hpp>

#include "base/limits.hpp"
#include "base/strings.hpp"
#include "tools/dump/columns.hpp"

namespace orrery {
namespace {

constexpr std::size_t otherColumn = dumpColumns.size();
using ColumnSet = std::bitset<otherColumn + 1>;

std::size_t findColumnIndex(std::string_view name) {
  const auto isIt = [&](std::string_view column) { return equalIgnoringCase(column, name); };
  return std::find_if(dumpColumns.begin(), dumpColumns.end(), isIt) - dumpColumns.begin();
}

/// A cursor in a line.
struct LineScanner {
  const char* at;
  const char* end;

  explicit LineScanner(std::string_view line) : at(line.data()), end(line.data() + line.size()) {}

  bool consume(char c) {
    if (at == end || *at != c) return false;
    ++at;
    return true;
  }
  void skipBlanks(char except = 0) {
    while (at != end && (*at == ' ' || *at == '\t') && *at != except) ++at;
  }

  bool isBefore(char c) {
    skipBlanks();
    return at != end && *at == c;
  }

  /// Consumes the finite number at the cursor, if there is one.
  [[gnu::flatten]] bool consumeNumber(double& number) {
    const auto parsed = fast_float::from_chars(at, end, number);
    if (parsed.ec != std::errc() || !std::isfinite(number)) return false;
    at = parsed.ptr;
    return true;
  }
};

[[gnu::always_inline]] inline void storeNumber(std::size_t column, double number,
                                               std::string_view text, DumpRow& row,
                                               RowPrecisions& precisions) {
  if (column >= firstPoseColumn) {
    row.pose[poseIndexByColumn[column - firstPoseColumn]] = number;
    if (precisions.poses.needsText()) precisions.poses.countText(text, number);
  } else if (column == timeColumn) {
    if (number < 0) throw LineError{text, "a time cannot be negative"};
    row.moment.time = number;
    if (precisions.times.needsText()) precisions.times.countText(text, number);
  } else {
    if (number < 0 || number > limits::maxFrame || number != std::floor(number)) {
      throw LineError{text, fmt::format("'{}' is not a frame number", truncateText(text))};
    }
    row.moment.frame = static_cast<std::int64_t>(number);
  }
}

LineError makeNumberError(std::size_t column, std::string_view text, std::string help = {}) {
  return {
      text,
      fmt::format("'{}' needs a finite number, not '{}'", dumpColumns[column], truncateText(text)),
      std::move(help)};
}

/// The cell at the cursor, without the surrounding blanks. Stops at the separator.
std::string_view consumeCell(LineScanner& scan, char separator) {
  scan.skipBlanks(separator);
  const char* start = scan.at;
  while (scan.consume('"')) {
    scan.at = std::find(scan.at, scan.end, '"');
    scan.consume('"');
  }
  while (scan.at != scan.end && *scan.at != separator) ++scan.at;
  const char* stop = scan.at;
  while (stop != start && (stop[-1] == ' ' || stop[-1] == '\t')) --stop;
  return {start, stop};
}

std::string_view removeQuotes(std::string_view cell) {
  const bool quoted = cell.size() >= 2 && cell.front() == '"' && cell.back() == '"';
  return quoted ? cell.substr(1, cell.size() - 2) : cell;
}

class CsvParser final : public RowParser {
 public:
  CsvParser(std::string_view header, char separator) : header_(header), separator_(separator) {
    LineScanner scan(header);
    do {
      columns_.push_back(
          findColumnIndex(trimWhitespace(removeQuotes(consumeCell(scan, separator)))));
    } while (scan.consume(separator));
    while (!columns_.empty() && columns_.back() == otherColumn) {
      columns_.pop_back();
      ++trailingCellCount_;
    }
  }

  [[nodiscard]] bool hasEachColumnOnce() const {
    for (std::size_t column = 0; column < otherColumn; ++column) {
      if (std::count(columns_.begin(), columns_.end(), column) != 1) return false;
    }
    return true;
  }

  bool parse(std::string_view line, DumpRow& row, RowPrecisions& precisions) const override {
    if ((line.empty() || !isDigit(line.front())) && containsNoRow(line)) return false;
    LineScanner scan(line);
    row.momentSize = 0;
    for (std::size_t i = 0; i < columns_.size(); ++i) {
      if (i != 0 && !scan.consume(separator_)) {
        throw LineError{{scan.at, scan.end},
                        fmt::format("this row has {} cells, but needs {}", i, columns_.size())};
      }
      if (i == 2 && columns_[0] + columns_[1] == 1) row.momentSize = scan.at - line.data();
      const std::size_t column = columns_[i];
      if (column == nodeColumn) {
        row.label = consumeCell(scan, separator_);
      } else if (column == otherColumn) {
        consumeCell(scan, separator_);
      } else {
        consumeNumberCell(scan, column, row, precisions);
      }
    }
    for (std::size_t spare = 0; scan.consume(separator_); ++spare) {
      const std::string_view cell = removeQuotes(consumeCell(scan, separator_));
      if (spare < trailingCellCount_ || cell.empty()) continue;
      throw LineError{cell, "this row has more cells than the header",
                      separator_ == ',' ? "do its numbers have decimal commas?" : ""};
    }
    return true;
  }

  [[nodiscard]] std::string label(std::string_view written) const override {
    const std::string_view inner = removeQuotes(written);
    std::string text;
    for (std::size_t i = 0; i < inner.size(); ++i) {
      text += inner[i];
      if (inner.size() != written.size() && inner.substr(i).starts_with("\"\"")) ++i;
    }
    return std::string(removeFormulaGuard(text));
  }

 private:
  /// Empty cells, a row of units, or the header again where dumps were joined have no digit.
  [[nodiscard]] bool containsNoRow(std::string_view line) const {
    return std::none_of(line.begin(), line.end(), isDigit) || line == header_ ||
           (isCommentLine(line) && columns_.front() != nodeColumn);
  }

  void consumeNumberCell(LineScanner& scan, std::size_t column, DumpRow& row,
                         RowPrecisions& precisions) const {
    const char* start = scan.at;
    double number = 0;
    if (scan.consumeNumber(number) && (scan.at == scan.end || *scan.at == separator_)) {
      storeNumber(column, number, {start, scan.at}, row, precisions);
      return;
    }
    scan.at = start;
    const std::string_view cell = removeQuotes(consumeCell(scan, separator_));
    storeNumber(column, parseLocalizedNumber(cell, column), cell, row, precisions);
  }

  /// A number in quotes or blanks, or with a plus, a typeset minus or a decimal comma.
  [[nodiscard]] double parseLocalizedNumber(std::string_view cell, std::size_t column) const {
    std::string text(trimWhitespace(cell));
    constexpr std::string_view minus = "\u2212";
    for (std::size_t at = 0; (at = text.find(minus, at)) != std::string::npos;) {
      text.replace(at, minus.size(), "-");
    }
    const std::size_t comma = text.find(',');
    // With commas as separators, "1,234" could be a fraction or a thousand.
    const bool ambiguous = separator_ == ',' && comma != std::string::npos;
    if (comma != std::string::npos && !ambiguous) text[comma] = '.';
    if (const std::optional<double> number = parseNumber(text)) return *number;
    throw makeNumberError(column, cell,
                          comma != std::string::npos
                              ? "save it with decimal points and without thousands separators"
                              : "");
  }

  std::string header_;
  char separator_;
  std::vector<std::size_t> columns_;
  std::size_t trailingCellCount_ = 0;
};

/// Rows are flat objects, and scanning them here is many times faster than building a document.
class JsonParser final : public RowParser {
 public:
  bool parse(std::string_view line, DumpRow& row, RowPrecisions& precisions) const override {
    LineScanner scan(line);
    scan.skipBlanks();
    if (scan.at == scan.end || isCommentLine(line)) return false;
    expect(scan, '{');
    ColumnSet seen;
    row.momentSize = 0;
    std::size_t column = 0;
    do {
      if (seen == 0b11) row.momentSize = scan.at - line.data();
      column = consumeKey(scan, column);
      if (seen[column] && column != otherColumn) {
        throw LineError{{scan.at, scan.end},
                        fmt::format("'{}' is given twice", dumpColumns[column])};
      }
      seen.set(column);
      consumeValue(scan, column++, row, precisions);
      scan.skipBlanks();
    } while (scan.consume(',') && !scan.isBefore('}'));
    expect(scan, '}');
    if (scan.consume(',')) scan.skipBlanks();
    if (scan.at != scan.end) throw LineError{{scan.at, scan.end}, "expected the end of the line"};
    if (!seen.set(otherColumn).all()) {
      for (column = 0; seen[column];) ++column;
      throw LineError{line, fmt::format("this row has no '{}'", dumpColumns[column])};
    }
    return true;
  }

  [[nodiscard]] std::string label(std::string_view written) const override {
    const auto text = nlohmann::json::parse(written, nullptr, false);
    if (!text.is_string()) throw LineError{written, "this is not a JSON string in UTF-8"};
    return text.get<std::string>();
  }

 private:
  static void expect(LineScanner& scan, char c) {
    scan.skipBlanks();
    if (!scan.consume(c)) {
      throw LineError{
          {scan.at, scan.end}, fmt::format("expected '{}'", c), "each line is one flat object"};
    }
    scan.skipBlanks();
  }

  static std::string_view consumeString(LineScanner& scan) {
    scan.skipBlanks();
    const char* start = scan.at;
    if (!scan.consume('"')) expect(scan, '"');
    while (scan.at != scan.end && *scan.at != '"') {
      scan.at += *scan.at == '\\' && scan.end - scan.at > 1 ? 2 : 1;
    }
    if (!scan.consume('"')) expect(scan, '"');
    return {start, scan.at};
  }

  static std::size_t consumeKey(LineScanner& scan, std::size_t likely) {
    const std::string_view key = removeQuotes(consumeString(scan));
    expect(scan, ':');
    return likely < otherColumn && key == dumpColumns[likely] ? likely : findColumnIndex(key);
  }

  static void consumeValue(LineScanner& scan, std::size_t column, DumpRow& row,
                           RowPrecisions& precisions) {
    const char* start = scan.at;
    double number = 0;
    if (column == nodeColumn) {
      row.label = consumeString(scan);
    } else if (column != otherColumn && scan.consumeNumber(number)) {
      storeNumber(column, number, {start, scan.at}, row, precisions);
    } else {
      if (scan.at != scan.end && *scan.at == '"') consumeString(scan);
      while (scan.at != scan.end && *scan.at != ',' && *scan.at != '}') ++scan.at;
      if (column == otherColumn) return;
      const std::string_view text = removeQuotes(trimWhitespace({start, scan.at}));
      const std::optional<double> quoted = parseNumber(text);
      if (!quoted) throw makeNumberError(column, {start, scan.at});
      storeNumber(column, *quoted, text, row, precisions);
    }
  }
};

}  // namespace

bool isCommentLine(std::string_view line) {
  return line.starts_with("# ") || line.starts_with("//") || line.starts_with("```");
}

std::unique_ptr<RowParser> makeCsvParser(std::string_view line) {
  for (const char separator : {',', ';', '\t', '|'}) {
    auto parser = std::make_unique<CsvParser>(line, separator);
    if (parser->hasEachColumnOnce()) return parser;
  }
  return nullptr;
}

std::unique_ptr<RowParser> makeJsonParser() { return std::make_unique<JsonParser>(); }

}  // namespace orrery
