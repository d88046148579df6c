#include "nodes/extensions.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>

#include "base/strings.hpp"
#include "nodes/catalog.hpp"
#include "nodes/grouping.hpp"
#include "orrery/times.hpp"

namespace orrery {
namespace {

constexpr FieldList orbitFields{
    "eccentricity semiMajorAxis inclination ascendingNode argumentOfPeriapsis meanAnomaly epoch "
    "period"};

std::string_view getUnquotedText(const SceneGraph& graph, FieldRef fieldRef) {
  const std::optional<ValueSyntax> source = graph.findValueSyntax(fieldRef);
  const std::string_view text = source ? trimWhitespace(source->text) : "";
  const bool quoted = text.size() >= 2 && text.front() == '"' && text.back() == '"';
  return quoted ? trimWhitespace(text.substr(1, text.size() - 2)) : text;
}

std::optional<double> readOrbitEpoch(const NodeReader& reader) {
  const std::string_view text =
      getUnquotedText(reader.getSceneGraph(), {reader.getNode(), orbitFields("epoch")});
  if (text.empty()) return 0;
  if (const std::optional<double> seconds = parseNumber(text)) return seconds;
  if (const std::optional<double> seconds = parseDate(text)) return seconds;
  reader.reportError(
      orbitFields("epoch"), "bad-value",
      fmt::format("has the epoch '{}', which is neither a time nor a date", truncateText(text)),
      "write seconds, or a date such as 2000 JAN 01 12:00:00");
  return std::nullopt;
}

bool requirePositive(const NodeReader& reader, FieldIndex field) {
  const std::string_view name = reader.getType().fields[field].name;
  const std::string_view text = getUnquotedText(reader.getSceneGraph(), {reader.getNode(), field});
  if (reader.get(field).number() > 0) return true;
  if (text.empty()) {
    reader.reportError(field, "missing-field", fmt::format("requires a {}", name));
  } else if (parseNumber(text)) {  // Otherwise the parser has reported the error.
    reader.reportError(field, "bad-value",
                       fmt::format("has a {} of {}, which must be above 0", name, text));
  }
  return false;
}

Activity computeOrbitActivity(const NodeReader& reader, double /*epoch*/, TimerStart /*start*/) {
  return {0, reader.get(orbitFields("period")).number()};
}

Activity computeLookAtActivity(const NodeReader& reader, double epoch, TimerStart /*start*/) {
  double last = epoch;
  for (const double time : readTimeFrame(reader)) last = std::max(last, time);
  return {0, last - epoch};
}

/// A projective matrix has no pose.
void validateAffineMatrix(const NodeReader& reader, SceneQueries& /*queries*/,
                          AccessSet& /*accessSet*/) {
  constexpr double tolerance = 1e-6;
  const FieldIndex field = getMatrixField(reader.getType());
  const Value value = reader.get(field);
  const std::span<const double> m = value.numbers();
  if (std::max({std::abs(m[3]), std::abs(m[7]), std::abs(m[11]), std::abs(m[15] - 1)}) <= tolerance)
    return;
  reader.reportError(
      field, "bad-value",
      fmt::format("has a matrix whose numbers 4, 8, 12 and 16 are {} {} {} {}, not 0 0 0 1", m[3],
                  m[7], m[11], m[15]),
      "the translation is numbers 13 to 15; transpose a matrix that has it in 4, 8 and 12");
}

constexpr NodeDefinition makeMatrixTransformDefinition() {
  NodeDefinition definition = makeGroupDefinition("MatrixTransform");
  definition.poseFields = {"matrix"};
  definition.extraFields =
      "io SFMatrix4f matrix;io MFNode children;in MFNode addChildren;in MFNode removeChildren;"
      "io SFBool visible|render true;io SFBool bboxDisplay;init SFVec3f:length bboxCenter;init "
      "SFVec3f:length bboxSize -1 -1 -1";
  definition.role = Role::matrix;
  definition.accessSet = validateAffineMatrix;
  return definition;
}

constexpr std::array extensionDefinitions{
    NodeDefinition{.name = "FixedRotation",
                   .poseFields = lookAtFields,
                   .extraFields =
                       "io SFVec3f xAxis;io SFVec3f yAxis;io SFVec3f zAxis;"
                       "io SFBool xAxisInvert;io SFBool yAxisInvert;io SFBool zAxisInvert;"
                       "io SFBool xAxisOrthogonal;io SFBool yAxisOrthogonal;"
                       "io SFBool zAxisOrthogonal;io SFBool enabled true;"
                       "init SFString attached;init MFTime timeFrame",
                   .role = Role::lookAt,
                   .activity = computeLookAtActivity},
    NodeDefinition{.name = "KeplerTranslation",
                   .poseFields = orbitFields,
                   .extraFields =
                       "init SFDouble eccentricity;init SFDouble:length semiMajorAxis;"
                       "init SFDouble:angle inclination;init SFDouble:angle ascendingNode;"
                       "init SFDouble:angle argumentOfPeriapsis;init SFDouble:angle meanAnomaly;"
                       "init SFTime epoch;init SFTime period",
                   .role = Role::orbit,
                   .activity = computeOrbitActivity},
    makeMatrixTransformDefinition(),
};

}  // namespace

std::string getLookAtTargetName(const SceneGraph& graph, FieldRef fieldRef) {
  const std::string_view text = getUnquotedText(graph, fieldRef);
  const bool isNumbers =
      text.find_first_of(" \t\r\n,") != std::string_view::npos || parseNumber(text);
  // Exporters do write DEF names such as "Ball 2" or "7".
  const bool isDefined =
      isNumbers && graph.findNode(graph.nodes[fieldRef.node].scope, text) != invalidIndex;
  return std::string(!isNumbers || isDefined || fieldRef.field == lookAtFields("attached") ? text
                                                                                           : "");
}

std::vector<double> readTimeFrame(const NodeReader& fixedRotation) {
  constexpr FieldIndex field = lookAtFields("timeFrame");
  const Value source = fixedRotation.get(field);
  std::vector<double> times(source.numbers().begin(), source.numbers().end());
  if (times.size() % 2 != 0) {
    fixedRotation.reportError(field, "bad-value", "has a timeFrame whose last start has no end");
    times.pop_back();
  }
  for (std::size_t i = 0; i < times.size(); i += 2) {
    if (times[i + 1] >= times[i]) continue;
    fixedRotation.reportError(field, "bad-value",
                              fmt::format("has a timeFrame that ends at {}, before its start at {}",
                                          times[i + 1], times[i]));
  }
  return times;
}

std::optional<Orbit> readOrbit(const NodeReader& keplerTranslation, double epoch) {
  const auto number = [&](FieldIndex field) { return keplerTranslation.get(field).number(); };
  const double eccentricity = number(orbitFields("eccentricity"));
  const bool isClosed = eccentricity >= 0 && eccentricity < 1;
  if (!isClosed) {
    keplerTranslation.reportError(
        orbitFields("eccentricity"), "bad-value",
        fmt::format("has an eccentricity of {}, which must be from 0 to below 1", eccentricity));
  }
  const bool hasSize = requirePositive(keplerTranslation, orbitFields("semiMajorAxis"));
  const bool hasPeriod = requirePositive(keplerTranslation, orbitFields("period"));
  const std::optional<double> ownEpoch = readOrbitEpoch(keplerTranslation);
  if (!isClosed || !hasSize || !hasPeriod || !ownEpoch) return std::nullopt;
  return Orbit({.eccentricity = eccentricity,
                .semiMajorAxis = number(orbitFields("semiMajorAxis")),
                .inclination = number(orbitFields("inclination")),
                .ascendingNode = number(orbitFields("ascendingNode")),
                .argumentOfPeriapsis = number(orbitFields("argumentOfPeriapsis")),
                .meanAnomaly = number(orbitFields("meanAnomaly")),
                .epoch = *ownEpoch - epoch,
                .period = number(orbitFields("period"))});
}

Definitions getExtensionDefinitions() { return extensionDefinitions; }

}  // namespace orrery
