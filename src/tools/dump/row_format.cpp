#include "tools/dump/row_format.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <charconv>
#include <unordered_map>

#include "base/escape.hpp"
#include "base/number_format.hpp"
#include "math/decomposition.hpp"
#include "math/rotation.hpp"
#include "math/transform_parts.hpp"
#include "math/vector.hpp"
#include "nodes/grouping.hpp"
#include "runtime/plan/dependency_graph.hpp"
#include "runtime/simulation/internal_access.hpp"
#include "tools/dump/columns.hpp"

namespace orrery {
namespace {

char* writeText(char* out, std::string_view text) {
  return std::copy(text.begin(), text.end(), out);
}

/// CSV and JSON lines differ only in the separators between values.
class DataRowFormat final : public RowFormat {
 public:
  DataRowFormat(bool isJson, int digits) : isJson_(isJson), style_{digits} {
    for (std::size_t i = 0; i < prefixes_.size(); ++i) {
      const std::string text =
          isJson ? fmt::format(",\"{}\":", dumpColumns[firstPoseColumn + i]) : ",";
      writeText(prefixes_[i].text, text);
      prefixes_[i].size = static_cast<unsigned char>(text.size());
    }
  }

  [[nodiscard]] std::string formatHeader() const override {
    if (isJson_) return {};
    std::string line;
    for (const std::string_view name : dumpColumns) line.append(name).push_back(',');
    line.back() = '\n';
    return line;
  }

  char* writeMoment(char* out, Moment moment) const override {
    out = writeText(out, isJson_ ? "{\"frame\":" : "");
    out = std::to_chars(out, out + 20, moment.frame).ptr;
    return writeNumber(writeText(out, isJson_ ? ",\"time\":" : ","), moment.time);
  }

  [[nodiscard]] std::string formatLabel(std::string_view text) const override {
    return std::string(isJson_ ? ",\"node\":" : ",")
        .append(isJson_ ? quoteJson(text) : quoteCsv(text));
  }

  char* writePose(char* out, const Block& block, std::size_t index,
                  std::size_t column) const override {
    const Pose& pose = block.pose(index, column);
    Pose numbers;
    for (std::size_t i = 0; i < numbers.size(); ++i) numbers[i] = pose[poseIndexByColumn[i]];
    out = writeNumbers(out, numbers, prefixes_, style_);
    if (isJson_) *out++ = '}';
    *out++ = '\n';
    return out;
  }

 private:
  bool isJson_;
  NumberStyle style_;
  std::array<NumberPrefix, 12> prefixes_{};
};

/// The `scale` and `scaleOrientation` of each column, which the decomposition divides out.
class OwnStretchTable {
 public:
  OwnStretchTable() = default;
  explicit OwnStretchTable(Simulation& simulation) {
    const SceneGraph& graph = getGraph(simulation.scene());
    const DependencyGraph& dependencies = InternalAccess::getDependencies(simulation);
    const std::string& space = simulation.options().space;
    const RowId spaceRow = space.empty() || space == "world" ? invalidRow : graph.resolveRow(space);
    std::vector<FieldRef> drivenFields;
    for (std::size_t column = 0; column < simulation.rows().size(); ++column) {
      const auto row = static_cast<RowId>(simulation.rows()[column]);
      const NodeId node = graph.rows[row].node;
      const NodeType& type = graph.getType(node);
      if (type.role != Role::transform || row == spaceRow) continue;
      const FieldRef scale{node, type.getPoseField(transformFields("scale"))};
      const FieldRef orientation{node, type.getPoseField(transformFields("scaleOrientation"))};
      if (dependencies.getOrigin(scale).exists() || dependencies.getOrigin(orientation).exists()) {
        fieldOffsets_.emplace(column, drivenFields.size());
        drivenFields.insert(drivenFields.end(), {scale, orientation});
      } else if (const glm::dvec3 factors = graph.parseInitialValue(scale).vec3();
                 factors != glm::dvec3(1)) {
        constants_.emplace(
            column, computeStretch(factors, graph.parseInitialValue(orientation).rotation()));
      }
    }
    firstFieldIndex_ = InternalAccess::addBlockFields(simulation, drivenFields);
  }

  [[nodiscard]] glm::dmat3 getStretch(const Block& block, std::size_t index,
                                      std::size_t column) const {
    if (const auto constant = constants_.find(column); constant != constants_.end()) {
      return constant->second;
    }
    const auto offset = fieldOffsets_.find(column);
    if (offset == fieldOffsets_.end()) return glm::dmat3(1);
    const std::size_t fieldIndex = firstFieldIndex_ + offset->second;
    return computeStretch(block.getField(index, fieldIndex).vec3(),
                          block.getField(index, fieldIndex + 1).rotation());
  }

 private:
  std::unordered_map<std::size_t, glm::dmat3> constants_;
  std::unordered_map<std::size_t, std::size_t> fieldOffsets_;
  std::size_t firstFieldIndex_ = 0;
};

class TableRowFormat final : public RowFormat {
 public:
  TableRowFormat(int digits, std::size_t maxLabelLength)
      : positionDigits_(digits != 0 ? digits : 6),
        otherDigits_(digits != 0 ? digits : 4),
        labelWidth_(std::clamp<std::size_t>(maxLabelLength, 4, 48)) {}

  void prepareSimulation(Simulation& simulation) override {
    stretches_ = OwnStretchTable(simulation);
  }

  [[nodiscard]] std::string formatHeader() const override {
    return fmt::format("{0:>6} {1:>10}{2} {3:>{7}} {4:>{7}} {5:>{7}}  {6:<{8}}  scale\n", "frame",
                       "time", formatLabel("node"), "x", "y", "z", "rotation (axis, radians)",
                       getPositionWidth(), getRotationWidth());
  }

  char* writeMoment(char* out, Moment moment) const override {
    // Clang cannot link fmt::format_to against a libfmt 9 that GCC built.
    return writeText(out, fmt::format("{:>6} {:>10.4f}", moment.frame, moment.time));
  }

  [[nodiscard]] std::string formatLabel(std::string_view text) const override {
    return fmt::format("  {:<{}}", escapeTerminal(text), labelWidth_);
  }

  char* writePose(char* out, const Block& block, std::size_t index,
                  std::size_t column) const override {
    const glm::dmat4 matrix = block.worldFromLocal(index, column);
    const AxesDecomposition decomposition =
        decomposeAxes(glm::dmat3(matrix), stretches_.getStretch(block, index, column));
    const glm::dvec3 position = matrix[3];
    const double magnitude = std::max(computeLength(decomposition.scale), computeLength(position));
    std::string line;
    for (int i = 0; i < 3; ++i) {
      line += fmt::format(" {:>{}}", formatComponent(position[i], magnitude, positionDigits_),
                          getPositionWidth());
    }
    line += fmt::format("  {:<{}}  {}{}\n", formatRotation(decomposition), getRotationWidth(),
                        formatScale(decomposition.scale), decomposition.skewed ? " skewed" : "");
    return writeText(out, line);
  }

 private:
  [[nodiscard]] int getPositionWidth() const { return positionDigits_ + 4; }
  [[nodiscard]] int getRotationWidth() const { return std::max(24, 4 * otherDigits_ + 15); }

  /// A number that is rounding error relative to `magnitude` is formatted as 0.
  static std::string formatComponent(double number, double magnitude, int digits) {
    const bool isRoundingError = std::abs(number) < 1e-14 * magnitude && std::isfinite(magnitude);
    return formatNumber(isRoundingError ? 0 : number, {digits, false});
  }

  [[nodiscard]] std::string formatRotation(const AxesDecomposition& decomposition) const {
    if (!decomposition.rotation) return "-";
    const auto [x, y, z, angle] = toCanonicalAxisAngle(*decomposition.rotation);
    if (angle < 1e-14) return "0 0 1 0";
    return fmt::format("{} {} {} {}", formatComponent(x, 1, otherDigits_),
                       formatComponent(y, 1, otherDigits_), formatComponent(z, 1, otherDigits_),
                       formatComponent(angle, 1, otherDigits_));
  }

  [[nodiscard]] std::string formatScale(const glm::dvec3& scale) const {
    return fmt::format("{} {} {}", formatComponent(scale.x, 0, otherDigits_),
                       formatComponent(scale.y, 0, otherDigits_),
                       formatComponent(scale.z, 0, otherDigits_));
  }

  int positionDigits_;
  int otherDigits_;
  std::size_t labelWidth_;
  OwnStretchTable stretches_;
};

}  // namespace

std::unique_ptr<RowFormat> makeCsvRowFormat(int digits) {
  return std::make_unique<DataRowFormat>(false, digits);
}

std::unique_ptr<RowFormat> makeJsonRowFormat(int digits) {
  return std::make_unique<DataRowFormat>(true, digits);
}

std::unique_ptr<RowFormat> makeTableRowFormat(int digits, std::size_t maxLabelLength) {
  return std::make_unique<TableRowFormat>(digits, maxLabelLength);
}

}  // namespace orrery
