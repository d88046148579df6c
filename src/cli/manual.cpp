// orrery manual: the man page, generated from the option declarations.
#include <fmt/format.h>
#include <fmt/ranges.h>

#include "common.hpp"

namespace orrery::cli {
namespace {

std::string escapeRoff(std::string_view text) {
  std::string escaped;
  for (const char c : text) {
    switch (c) {
      case '\\': escaped += "\\e"; break;
      case '-': escaped += "\\-"; break;
      case '\'': escaped += "\\(aq"; break;
      default: escaped += c;
    }
  }
  return escaped;
}

std::string formatCommandSection(const Command& command) {
  const Invocation invocation = command.makeInvocation();
  std::string synopsis;
  std::string entries;
  for (const Option& option : invocation.options) {
    const std::vector<std::string> names = listFlagNames(option);
    if (names.empty()) synopsis += option.required ? " " + option.names : " [" + option.names + "]";
    entries += fmt::format(
        ".TP\n\\fB{}\\fR \\fI{}\\fR\n\\&{}\n",
        escapeRoff(names.empty() ? option.names : fmt::to_string(fmt::join(names, ", "))),
        escapeRoff(option.valueName), escapeRoff(option.help));
  }
  return fmt::format(".SS orrery {}{} [OPTIONS]\n{}.\n{}.PP\nExamples:\n.EX\n{}.EE\n", command.name,
                     synopsis, escapeRoff(command.summary), entries,
                     escapeRoff(invocation.examples));
}

std::string generateManPage() {
  std::string page = fmt::format(R"(.TH ORRERY 1 "" "orrery {}" "User Commands"
.SH NAME
orrery \- play X3D scenes without a screen
.SH SYNOPSIS
\fBorrery\fR \fICOMMAND\fR [\fIOPTIONS\fR]
.SH DESCRIPTION
orrery computes where each node of an X3D, VRML or glTF scene is at any time, and whether an edit
changed that. Units are metres, radians and seconds.
.SH COMMANDS
)",
                                 version());
  for (const Command& command : getCommands()) page += formatCommandSection(command);
  return page + R"(.SH EXIT STATUS
0 on success, 1 if a comparison, check or test failed, and 2 after an error.
.SH SEE ALSO
The reference manual, in the installation's share/doc/orrery.
)";
}

}  // namespace

Invocation makeManualCommand() {
  const auto output = std::make_shared<std::string>();
  return {{makeOutputOption(*output, "Write to FILE")}, "  orrery manual | man -l -\n", [output] {
            print(generateManPage(), *output);
            return success;
          }};
}

}  // namespace orrery::cli
