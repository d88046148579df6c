// Writes named values as a dump with one line for each frame and one column for each number.
#pragma once

#include "base/number_format.hpp"
#include "tools/dump/npy_writer.hpp"

namespace orrery {

class ColumnWriter {
 public:
  struct Series {
    std::string name;
    FieldType type;
  };

  /// Writes the header. For npy, each type must have a fixed width.
  ColumnWriter(std::vector<Series> series, DumpFormat format, int digits, OutputFile& output,
               std::size_t frameCount);

  /// "Clock.fraction_changed", "Paint.diffuseColor.r". A list or a string is one column.
  [[nodiscard]] const std::vector<std::string>& getColumnNames() const { return columnNames_; }
  /// `values` has a finite value for each series.
  void write(Moment moment, std::span<const Value> values);

 private:
  /// Appends `text` after its separator or padding. Columns 0 and 1 are the frame and the time.
  void appendCell(std::string_view text);
  void appendValueCells(const Value& value, FieldType type);
  void finishLine();

  std::vector<Series> series_;
  DumpFormat format_;
  NumberStyle style_;
  OutputFile& output_;
  std::vector<std::string> columnNames_;
  std::vector<std::string> jsonKeys_;
  std::optional<NpyWriter> array_;
  std::string line_;
  std::size_t column_ = 0;
};

}  // namespace orrery
