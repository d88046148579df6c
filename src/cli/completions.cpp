// orrery completions: shell completion scripts, generated from the option declarations.
#include <fmt/format.h>
#include <fmt/ranges.h>

#include "common.hpp"

namespace orrery::cli {
namespace {

std::string generateBashCompletion() {
  std::vector<std::string_view> commandNames;
  std::string cases;
  for (const Command& command : getCommands()) {
    commandNames.push_back(command.name);
    std::vector<std::string> flags{"--help"};
    for (const Option& option : command.makeInvocation().options) {
      const std::vector<std::string> names = listFlagNames(option);
      flags.append_range(names);
      if (option.choices.empty()) continue;
      cases +=
          fmt::format("    {}:{}:*) words='{}' ;;\n", command.name,
                      names.empty() ? command.name : names.back(), fmt::join(option.choices, " "));
    }
    cases += fmt::format("    {}:*:-*) words='{}' ;;\n", command.name, fmt::join(flags, " "));
  }
  return fmt::format(
      R"bash(# bash completion for orrery. Without a match, bash completes file names.
_orrery() {{
  local current=${{COMP_WORDS[COMP_CWORD]}} words=
  ((COMP_CWORD > 1)) || words='{} --help --version'
  case ${{COMP_WORDS[1]}}:${{COMP_WORDS[COMP_CWORD - 1]}}:$current in
{}  esac
  mapfile -t COMPREPLY < <(compgen -W "$words" -- "$current")
}}
complete -o default -F _orrery orrery
)bash",
      fmt::join(commandNames, " "), cases);
}

/// For a description in a single-quoted zsh specification.
std::string escapeZsh(std::string_view text) {
  std::string escaped;
  for (const char c : text) {
    if (std::string_view("[]:\\").contains(c)) escaped += '\\';
    escaped += c == '\'' ? std::string_view(R"('\'')") : std::string_view(&c, 1);
  }
  return escaped;
}

std::string formatZshSpecifications(const Option& option) {
  const std::vector<std::string> names = listFlagNames(option);
  const bool isRepeatable = std::holds_alternative<std::vector<std::string>*>(option.target);
  const bool isPath = names.empty() || option.valueName == "FILE";
  const std::string action = option.choices.empty()
                                 ? (isPath ? "_files" : " ")
                                 : fmt::format("({})", fmt::join(option.choices, " "));
  const std::string_view repetition = isRepeatable ? "*" : "";
  if (names.empty()) return fmt::format(" \\\n    '{}:{}:{}'", repetition, option.names, action);
  std::string values;
  for (int i = 0; i < option.valueCount && !std::holds_alternative<bool*>(option.target); ++i) {
    values += fmt::format(":{}:{}", escapeZsh(option.valueName), action);
  }
  std::string text;
  for (const std::string& name : names) {
    text += fmt::format(" \\\n    '{}{}[{}]{}'", repetition, name, escapeZsh(option.help), values);
  }
  return text;
}

std::string generateZshCompletion() {
  std::string descriptions;
  std::string cases;
  for (const Command& command : getCommands()) {
    descriptions += fmt::format("  '{}:{}'\n", command.name, escapeZsh(command.summary));
    cases += fmt::format("  {}) _arguments '--help[Print the options]'", command.name);
    for (const Option& option : command.makeInvocation().options) {
      cases += formatZshSpecifications(option);
    }
    cases += " ;;\n";
  }
  return fmt::format(R"(#compdef orrery
local -a subcommands=(
{})
if ((CURRENT == 2)); then
  _describe command subcommands
  return
fi
shift words
((CURRENT--))
case $words[1] in
{}esac
)",
                     descriptions, cases);
}

}  // namespace

Invocation makeCompletionsCommand() {
  const auto shell = std::make_shared<std::string>();
  const auto output = std::make_shared<std::string>();
  return {{{.names = "SHELL",
            .target = shell.get(),
            .valueName = "",
            .help = "bash or zsh",
            .required = true,
            .choices = {"bash", "zsh"}},
           makeOutputOption(*output, "Write to FILE")},
          "  source <(orrery completions bash)\n",
          [shell, output] {
            print(*shell == "bash" ? generateBashCompletion() : generateZshCompletion(), *output);
            return success;
          }};
}

}  // namespace orrery::cli
