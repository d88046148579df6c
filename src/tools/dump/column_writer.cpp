#include "tools/dump/column_writer.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "base/escape.hpp"
#include "tools/dump/value_format.hpp"

namespace orrery {

ColumnWriter::ColumnWriter(std::vector<Series> series, DumpFormat format, int digits,
                           OutputFile& output, std::size_t frameCount)
    : series_(std::move(series)),
      format_(format),
      style_(format == DumpFormat::table ? NumberStyle{digits != 0 ? digits : 6, false}
                                         : NumberStyle{digits}),
      output_(output) {
  for (const auto& [name, type] : series_) {
    jsonKeys_.push_back(fmt::format(",{}:", quoteJson(name)));
    if (!hasFixedWidth(type)) columnNames_.push_back(name);
    for (std::size_t i = 0; i < type.width() && hasFixedWidth(type); ++i) {
      columnNames_.push_back(name + getComponentName(type, i));
    }
  }
  if (format == DumpFormat::npy) {
    array_.emplace(output, fmt::format("{}, {}", frameCount, columnNames_.size()), digits);
  } else if (format != DumpFormat::jsonl) {
    appendCell("frame");
    appendCell("time");
    for (const std::string& name : columnNames_) {
      appendCell(format == DumpFormat::csv ? quoteCsv(name) : name);
    }
    finishLine();
  }
}

void ColumnWriter::appendCell(std::string_view text) {
  const std::size_t column = column_++;
  if (format_ == DumpFormat::csv) {
    line_.append(column == 0 ? "" : ",").append(text);
  } else if (column == 0) {
    line_ += fmt::format("{:>6}", text);
  } else {
    const std::size_t nameWidth = column == 1 ? 0 : columnNames_[column - 2].size();
    line_ += fmt::format("  {:>{}}", escapeTerminal(text), std::max<std::size_t>(nameWidth, 10));
  }
}

void ColumnWriter::appendValueCells(const Value& value, FieldType type) {
  if (hasFixedWidth(type)) {
    for (const double number : value.numbers()) appendCell(formatElement(number, type, style_));
    return;
  }
  std::string text;
  if (type.element == Element::String) {
    text = type.multiple ? toString(value, type) : std::string(value.string());
    if (format_ == DumpFormat::csv) text = quoteCsv(text);
  }
  for (const double number : value.numbers()) {
    text += (text.empty() ? "" : " ") + formatElement(number, type, style_);
  }
  appendCell(text);
}

void ColumnWriter::finishLine() {
  output_.write(line_ += '\n');
  line_.clear();
  column_ = 0;
}

void ColumnWriter::write(Moment moment, std::span<const Value> values) {
  if (array_) {
    for (const Value& value : values) array_->write(value.numbers());
    return;
  }
  if (format_ == DumpFormat::jsonl) {
    line_ = fmt::format(R"({{"frame":{},"time":{})", moment.frame, formatNumber(moment.time));
    for (std::size_t i = 0; i < values.size(); ++i) {
      line_.append(jsonKeys_[i]).append(formatJsonValue(values[i], series_[i].type, style_));
    }
    line_ += '}';
  } else {
    appendCell(std::to_string(moment.frame));
    appendCell(format_ == DumpFormat::table ? fmt::format("{:.4f}", moment.time)
                                            : formatNumber(moment.time));
    for (std::size_t i = 0; i < values.size(); ++i) appendValueCells(values[i], series_[i].type);
  }
  finishLine();
}

}  // namespace orrery
