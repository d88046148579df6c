// Writes the fields that a simulation selects as a dump.
#pragma once

#include "tools/dump/column_writer.hpp"
#include "tools/dump/value_format.hpp"

namespace orrery {

class FieldWriter {
 public:
  /// For the simulation's `Options::fields`. Throws if `format` cannot represent one of them.
  FieldWriter(Simulation& simulation, DumpFormat format, int digits, OutputFile& output,
              std::size_t frameCount);

  [[nodiscard]] const std::vector<std::string>& columns() const { return writer_.getColumnNames(); }
  void write(Moment moment);

 private:
  Simulation& simulation_;
  std::vector<ColumnWriter::Series> fields_;
  ColumnWriter writer_;
};

}  // namespace orrery
