// Builds scenes with Scripts, and queries them.
#pragma once

#include <fmt/format.h>

#include <algorithm>
#include <utility>

#include "base/escape.hpp"
#include "support/scenes.hpp"

namespace orrery::test {

/// `declaration` is "ACCESS TYPE NAME" and an optional value, which is "Type USE Name" for a node.
inline std::string makeFieldXml(const std::string& declaration) {
  const std::size_t type = declaration.find(' ') + 1;
  const std::size_t name = declaration.find(' ', type) + 1;
  const std::size_t end = std::min(declaration.find(' ', name), declaration.size());
  const std::string value = declaration.substr(std::min(end + 1, declaration.size()));
  const std::string start =
      fmt::format("<field accessType='{}' type='{}' name='{}'", declaration.substr(0, type - 1),
                  declaration.substr(type, name - type - 1), declaration.substr(name, end - name));
  if (const std::size_t use = value.find("USE "); use != std::string::npos) {
    return fmt::format("{}><{}USE='{}'/></field>", start, value.substr(0, use),
                       value.substr(use + 4));
  }
  return start + (value.empty() ? "/>" : " value='" + value + "'/>");
}

inline std::string makeScriptXml(std::string_view name, const std::vector<std::string>& fields,
                                 std::string_view code) {
  std::string declarations;
  for (const std::string& declaration : fields) declarations += makeFieldXml(declaration);
  return fmt::format("<Script DEF='{}' directOutput='true'>{}<![CDATA[ecmascript:{}]]></Script>",
                     name, declarations, code);
}

/// A Transform T, and a Script S whose output `out` moves it.
inline std::string makeScriptedTransformXml(std::string_view code,
                                            std::vector<std::string> fields = {}) {
  fields.emplace_back("outputOnly SFVec3f out");
  return "<Transform DEF='T'/>" + makeScriptXml("S", fields, code) +
         route("S.out", "T.translation");
}

/// A looping one-second timer Clock, routed to `input`.
inline std::string makeClockXml(std::string_view input) {
  return "<TimeSensor DEF='Clock' loop='true'/>" + route("Clock.fraction_changed", input);
}

inline glm::dvec3 sampleScenePosition(const std::string& nodes, double time = 0,
                                      std::string_view label = "T") {
  Simulation simulation = play(nodes);
  return samplePosition(simulation, label, time);
}

/// The code of the error that stops a run up to `time`; empty if there is none.
inline std::string captureSceneErrorCode(const std::string& nodes, double time = 0) {
  return captureErrorCode([&] { play(nodes).seek(time); });
}

/// A Group G of the Transforms U and T, and a Script S without a ROUTE, whose fields `g` and `t`
/// are G and T.
inline std::string makeDirectScriptXml(std::string_view code,
                                       std::string extraField = "initializeOnly SFBool unused") {
  return "<Group DEF='G'><Transform DEF='U' translation='0 0 3'/><Transform DEF='T'/></Group>" +
         makeScriptXml("S",
                       {"initializeOnly SFNode g Group USE G",
                        "initializeOnly SFNode t Transform USE T", std::move(extraField)},
                       code);
}

/// What the Scripts print up to `time`.
inline std::string capturePrintedText(const std::string& nodes, double time = 0,
                                      Options options = {}) {
  std::string printed;
  options.onPrint = [&](std::string_view text) { printed += text; };
  Simulation simulation = play(nodes, std::move(options));
  (void)samplePosition(simulation, "T", time);
  return printed;
}

/// The value of the last of some statements, as text.
inline std::string evaluateToString(std::string_view statements) {
  const std::string printed = capturePrintedText(
      makeScriptedTransformXml(fmt::format("print(eval({}));", quoteJson(statements))));
  return printed.substr(0, printed.size() - 1);
}

/// Checks that the statements give the `expected` numbers, up to rounding error.
inline void checkNumbers(std::string_view statements, const std::vector<double>& expected) {
  std::string text = evaluateToString(statements);
  INFO(statements << " gives " << text);
  std::ranges::replace(text, ',', ' ');
  const char* next = text.c_str();
  for (const double number : expected) {
    char* end = nullptr;
    CHECK(std::strtod(next, &end) == Approx(number).epsilon(1e-12).margin(1e-12));
    REQUIRE(static_cast<const void*>(end) != next);
    next = end;
  }
  CHECK(*next == '\0');
}

}  // namespace orrery::test
