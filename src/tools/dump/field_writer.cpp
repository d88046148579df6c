#include "tools/dump/field_writer.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>

namespace orrery {
namespace {

std::vector<ColumnWriter::Series> listFieldSeries(const Simulation& simulation, DumpFormat format) {
  std::vector<ColumnWriter::Series> fields;
  for (const std::string& name : simulation.options().fields) {
    if (std::ranges::contains(fields, name, &ColumnWriter::Series::name)) continue;
    const FieldType type = simulation.scene().fieldType(name);
    if (type.element == Element::Node) {
      throw Error("cannot-dump-field", fmt::format("'{}' contains nodes, not values", name));
    }
    if (format == DumpFormat::npy && !hasFixedWidth(type)) {
      throw Error(
          "cannot-dump-field",
          fmt::format("'{}' has the type {}, which npy cannot represent", name, type.name()), {},
          "use --format csv or jsonl");
    }
    fields.push_back({name, type});
  }
  return fields;
}

}  // namespace

FieldWriter::FieldWriter(Simulation& simulation, DumpFormat format, int digits, OutputFile& output,
                         std::size_t frameCount)
    : simulation_(simulation),
      fields_(listFieldSeries(simulation, format)),
      writer_(fields_, format, digits, output, frameCount) {}

void FieldWriter::write(Moment moment) {
  simulation_.seek(moment.time);
  std::vector<Value> values;
  for (const auto& [name, type] : fields_) {
    Value& value = values.emplace_back(simulation_.field(name));
    if (!std::ranges::all_of(value.numbers(), [](double x) { return std::isfinite(x); })) {
      throw Error("overflow", fmt::format("'{}' is not finite at t = {}", name, moment.time));
    }
    if (!hasFixedWidth(type) || value.numbers().size() == type.width()) continue;
    std::vector<double> padded(value.numbers().begin(), value.numbers().end());
    padded.resize(type.width());
    value = Value(padded);
  }
  writer_.write(moment, values);
}

}  // namespace orrery
