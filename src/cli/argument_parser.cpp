// Binds the option declarations of a command to CLI11.
#include <fmt/format.h>

#include <CLI/CLI.hpp>
#include <algorithm>
#include <charconv>
#include <cmath>

#include "common.hpp"
#include "orrery/times.hpp"

namespace orrery::cli {
namespace {

// CLI11's own conversion rounds twice, parses 010 as octal, and accepts "nan".
template <typename Number>
Number parseNumberArgument(const Option& option, const std::string& text) {
  const char* end = text.data() + text.size();
  Number number{};
  const auto parsed = std::from_chars(text.data() + (text.starts_with('+') ? 1 : 0), end, number);
  if (parsed.ec == std::errc() && parsed.ptr == end && std::isfinite(number)) return number;
  constexpr bool isInteger = std::is_integral_v<Number>;
  failUsage(fmt::format("{} requires {}, not '{}'", option.names,
                        isInteger ? "an integer" : "a number", text),
            !isInteger && text.contains(',') ? "write a decimal point, not a comma" : "");
}

/// Converts dates to seconds after the epoch, which is known only when all arguments are parsed.
class DateResolver {
 public:
  /// `store` receives the value now or, for a date, in `resolve`.
  void parse(const Option& option, const std::string& text, std::function<void(double)> store) {
    if (option.syntax == Option::Syntax::number) {
      return store(parseNumberArgument<double>(option, text));
    }
    if (option.syntax == Option::Syntax::duration) {
      return store(parseDurationArgument(option.names, text));
    }
    const std::optional<TimeValue> time = parseTime(text);
    if (!time) {
      failUsage(fmt::format("{} requires a time, not '{}'", option.names, text),
                text.contains(',') ? "write a decimal point, not a comma"
                                   : "write seconds, a duration with a unit (ms, s, min, h, d), or "
                                     "a date such as 2003-08-27T10:00Z");
    }
    if (!time->isDate || option.syntax == Option::Syntax::epoch) return store(time->seconds);
    dates_.push_back(*time);
    targets_.push_back({fmt::format("{} {}", option.names, text), std::move(store)});
  }

  void resolve(const std::vector<Option>& options) const {
    if (dates_.empty()) return;
    const auto option = std::ranges::find(options, Option::Syntax::epoch, &Option::syntax);
    std::optional<double>& epoch = *std::get<std::optional<double>*>(option->target);
    if (!epoch) epoch = chooseEpoch(dates_);
    for (std::size_t i = 0; i < dates_.size(); ++i) {
      const double time = dates_[i].getSecondsSince(*epoch);
      if (time < 0) {
        failUsage(fmt::format("{} is {} s before --epoch", targets_[i].argument, -time));
      }
      targets_[i].store(time);
    }
  }

 private:
  struct Target {
    std::string argument;
    std::function<void(double)> store;
  };

  std::vector<TimeValue> dates_;
  std::vector<Target> targets_;
};

/// Declares one option to CLI11, by the type of its target.
struct OptionBinder {
  CLI::App& app;
  const Option& option;
  DateResolver& dates;

  CLI::Option* operator()(bool* flag) const {
    return app.add_flag_callback(option.names, [flag] { *flag = true; }, option.help);
  }
  CLI::Option* operator()(const Option::Callback& callback) const { return addSingle(callback); }
  CLI::Option* operator()(std::string* target) const {
    return addSingle([target](const std::string& text) { *target = text; });
  }
  CLI::Option* operator()(std::optional<std::int64_t>* target) const {
    return addSingle([target, *this](const std::string& text) {
      *target = parseNumberArgument<std::int64_t>(option, text);
    });
  }
  CLI::Option* operator()(std::optional<double>* target) const {
    return addSingle([target, *this](const std::string& text) {
      dates.parse(option, text, [target](double value) { *target = value; });
    });
  }
  CLI::Option* operator()(std::vector<std::string>* target) const {
    return addRepeatable([target](const std::string& text) { target->push_back(text); });
  }
  CLI::Option* operator()(std::vector<double>* target) const {
    const auto store = [target, *this](const std::string& text) {
      dates.parse(option, text, [target](double value) { target->push_back(value); });
    };
    if (option.valueCount == 1) return addRepeatable(store);
    return addOption(store)->type_size(option.valueCount)->take_last();
  }

 private:
  [[nodiscard]] CLI::Option* addOption(const Option::Callback& store) const {
    const CLI::callback_t storeAll = [store, name = option.names](const CLI::results_t& values) {
      for (const std::string& value : values) {
        // An unset shell variable must not select the default.
        if (value.empty()) failUsage(fmt::format("{} requires a value that is not empty", name));
        store(value);
      }
      return true;
    };
    return app.add_option(option.names, storeAll, option.help);
  }
  [[nodiscard]] CLI::Option* addSingle(const Option::Callback& store) const {
    return addOption(store)->take_last();
  }
  [[nodiscard]] CLI::Option* addRepeatable(const Option::Callback& store) const {
    CLI::Option* added = addOption(store)->take_all()->delimiter(option.delimiter);
    return added->get_positional() ? added->expected(1, -1)->allow_extra_args() : added;
  }
};

}  // namespace

bool parseArguments(const Command& command, const Invocation& invocation, int argc, char** argv) {
  const std::string name = fmt::format("orrery {}", command.name);
  CLI::App app(std::string(command.summary), name);
  DateResolver dates;
  for (const Option& option : invocation.options) {
    CLI::Option* added = std::visit(OptionBinder{app, option, dates}, option.target);
    added->required(option.required);
    // Replaces CLI11's annotations of types and exclusions.
    added->option_text(option.valueName.empty() ? " " : option.valueName);
    if (!option.choices.empty()) added->check(CLI::IsMember(option.choices));
    for (const std::string& other : option.excludes) added->excludes(other);
  }
  try {
    app.parse(argc, argv);
  } catch (const CLI::CallForHelp&) {
    print(fmt::format("{}Examples:\n{}", app.help(), invocation.examples));
    return false;
  } catch (const CLI::ParseError& error) {
    failUsage(error.what(), fmt::format("see '{} --help'", name));
  }
  dates.resolve(invocation.options);
  return true;
}

}  // namespace orrery::cli
