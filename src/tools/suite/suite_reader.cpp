#include "tools/suite/suite_reader.hpp"

#include <deque>
#include <set>
#include <utility>

#include "io/text_file.hpp"
#include "tools/suite/path_glob.hpp"
#include "tools/suite/toml_value.hpp"

namespace orrery {
namespace {

/// From a table, or from strings of the form "KEY=VALUE" as on the command line.
std::vector<std::pair<std::string, std::string>> readPairs(const TomlValue& value) {
  std::vector<std::pair<std::string, std::string>> pairs;
  if (value.isTable()) {
    for (const TomlValue& member : value.getMembers()) {
      if (!member.isTable()) {
        pairs.emplace_back(member.getKey(), member.getText());
        continue;
      }
      // TOML reads the unquoted key Year.cycleInterval as a nested table.
      for (auto& [key, text] : readPairs(member)) {
        pairs.emplace_back(fmt::format("{}.{}", member.getKey(), key), std::move(text));
      }
    }
    return pairs;
  }
  for (const TomlValue& element : value.getElements()) {
    const std::string text = element.getString();
    const std::size_t equals = text.find('=', 1);
    if (equals == std::string::npos)
      element.fail(fmt::format("'{}' requires KEY=VALUE, not '{}'", value.getKey(), text));
    pairs.emplace_back(text.substr(0, equals), text.substr(equals + 1));
  }
  return pairs;
}

std::string expandGoldenPattern(const TomlValue& golden, const std::filesystem::path& scene) {
  try {
    return fmt::format(
        fmt::runtime(golden.getString()), fmt::arg("stem", scene.stem().string()),
        fmt::arg("name", scene.filename().string()),
        fmt::arg("parent", std::filesystem::absolute(scene).parent_path().filename().string()));
  } catch (const fmt::format_error&) {
    golden.fail("'golden' has an unknown placeholder", "use {stem}, {name} or {parent}");
  }
}

class TestReader {
 public:
  explicit TestReader(const std::filesystem::path& suite) : directory_(suite.parent_path()) {
    test_.suite = getDisplayName(suite);
  }

  TestDefinition readTest(const TomlValue& table) {
    using Item = const TomlValue&;
    test_.location = table.locate();
    test_.name = fmt::format("line {}", test_.location.line);
    table.visitMembers({
        {"name", [&](Item value) { test_.name = value.getString(); }},
        {"scenes", [&](Item value) { readScenes(value); }},
        {"golden",
         [&](Item value) {
           for (auto& [scene, golden] : test_.cases)
             golden = directory_ / expandGoldenPattern(value, scene);
         }},
        {"options", [&](Item value) { readOptions(value); }},
        {"aliases",
         [&](Item value) {
           for (Item member : value.getMembers())
             test_.aliases.emplace(member.getKey(), member.getStrings());
         }},
        {"assert",
         [&](Item value) {
           for (Item element : value.getElements()) readAssertion(element);
         }},
    });
    if (test_.cases.empty()) table.fail("the test has no scenes", "add scenes = [\"*.x3d\"]");
    resolveTimes();
    for (const auto& [assertion, location] : assertions_) {
      location.callLocated([&] { validateAssertion(assertion); });
      test_.assertions.push_back(assertion);
    }
    return std::move(test_);
  }

 private:
  void readScenes(const TomlValue& patterns) {
    std::set<std::filesystem::path> listed;
    for (const TomlValue& pattern : patterns.getElements()) {
      const auto scenes = expandPathGlob(directory_, pattern.getString());
      if (scenes.empty()) {
        pattern.fail(fmt::format("no file matches '{}'", pattern.getString()),
                     "paths are relative to the directory of the suite");
      }
      for (const std::filesystem::path& scene : scenes) {
        if (listed.insert(scene).second) test_.cases.push_back({scene, {}});
      }
    }
  }

  void readOptions(const TomlValue& table) {
    using Item = const TomlValue&;
    CompareOptions& options = test_.options;
    Options& play = options.play;
    Frames& frames = options.frames;
    const auto setRate = [&](Item value, const std::string& text) {
      if (std::exchange(options.keepFps, true)) value.fail("'fps' and 'step' exclude each other");
      play.fps = value.callLocated([&] { return FrameRate::parse(text); });
    };
    bool hasEnd = false;
    const auto claimEnd = [&](Item value) {
      if (std::exchange(hasEnd, true))
        value.fail("'frames', 'duration', 'end' and 'at' exclude one another");
    };
    table.visitMembers({
        {"fps", [&](Item value) { setRate(value, value.getText()); }},
        {"step",
         [&](Item value) {
           const FrameRate rate = makeFrameRate(value.getDuration());
           setRate(value, fmt::format("{}/{}", rate.frames, rate.seconds));
         }},
        {"frames",
         [&](Item value) {
           claimEnd(value);
           frames.count = value.getInteger();
         }},
        {"duration",
         [&](Item value) {
           claimEnd(value);
           frames.duration = value.getDuration();
         }},
        {"end",
         [&](Item value) {
           claimEnd(value);
           addTime(value, frames.duration.emplace());
         }},
        {"at",
         [&](Item value) {
           claimEnd(value);
           addTimes(value, frames.at);
         }},
        {"start", [&](Item value) { addTime(value, frames.start); }},
        {"epoch", [&](Item value) { play.epoch = value.getTime().seconds; }},
        {"play", [&](Item value) { play.play = value.getStrings(); }},
        {"events",
         [&](Item value) {
           test_.eventFile = directory_ / value.getString();
           play.events = value.callLocated([&] { return readEvents(test_.eventFile); });
         }},
        {"seed", [&](Item value) { play.seed = static_cast<std::uint64_t>(value.getInteger()); }},
        {"keep-going", [&](Item value) { play.keepGoing = value.getBoolean(); }},
        {"threads",
         [&](Item value) {
           play.threads =
               static_cast<unsigned>(std::clamp<std::int64_t>(value.getInteger(), 1, 1024));
         }},
        {"nodes", [&](Item value) { play.nodes = value.getStrings(); }},
        {"in", [&](Item value) { play.space = value.getString(); }},
        {"local", [&](Item value) { play.local = value.getBoolean(); }},
        {"set",
         [&](Item value) {
           for (auto& [field, text] : readPairs(value))
             options.load.overrides.push_back({field, text});
         }},
        {"url-map",
         [&](Item value) {
           for (auto& [prefix, path] : readPairs(value))
             options.load.urlMap.push_back({prefix, directory_ / path});
         }},
        {"tolerance", [&](Item value) { options.tolerance = value.getNumber(); }},
        {"position-tolerance", [&](Item value) { options.positionTolerance = value.getNumber(); }},
        {"angle-tolerance", [&](Item value) { options.angleTolerance = value.getNumber(); }},
        {"radius", [&](Item value) { options.radius = value.getNumber(); }},
        {"map",
         [&](Item value) {
           for (auto& [from, to] : readPairs(value)) options.map.push_back({from, to});
         }},
        {"named", [&](Item value) { options.named = value.getBoolean(); }},
        {"exclude", [&](Item value) { options.exclude = value.getStrings(); }},
        {"poses-only", [&](Item value) { options.posesOnly = value.getBoolean(); }},
        {"scenario", [&](Item value) { options.scenario = value.getString(); }},
        {"up-axis",
         [&](Item value) {
           if (value.getString() != "y" && value.getString() != "z")
             value.fail("'up-axis' requires \"y\" or \"z\"");
           options.upAxis = value.getString() == "z" ? UpAxis::z : UpAxis::y;
         }},
    });
  }

  void readAssertion(const TomlValue& table) {
    using Item = const TomlValue&;
    Assertion& assertion = assertions_.emplace_back(Assertion{}, table).first;
    table.visitMembers({
        {"measure",
         [&](Item value) {
           assertion.measure = value.getString();
           value.callLocated([&] { checkMeasureSyntax(assertion.measure); });
         }},
        {"equals", [&](Item value) { assertion.equals = value.getNumber(); }},
        {"min", [&](Item value) { assertion.min = value.getNumber(); }},
        {"max", [&](Item value) { assertion.max = value.getNumber(); }},
        {"tolerance", [&](Item value) { assertion.tolerance = value.getNumber(); }},
        {"from", [&](Item value) { addTime(value, assertion.from.emplace()); }},
        {"to", [&](Item value) { addTime(value, assertion.to.emplace()); }},
        {"at", [&](Item value) { addTimes(value, assertion.at); }},
        {"ever", [&](Item value) { assertion.ever = value.getBoolean(); }},
    });
    if (assertion.measure.empty()) table.fail("the assertion has no 'measure'");
  }

  /// `target` is assigned in `resolveTimes`, since dates depend on the epoch.
  void addTime(const TomlValue& value, double& target) {
    times_.push_back(value.getTime());
    timeTargets_.emplace_back(value, &target);
  }

  void addTimes(const TomlValue& array, std::vector<double>& targets) {
    const std::vector<TomlValue> elements = array.getElements();
    if (elements.empty()) array.fail(fmt::format("'{}' lists no time", array.getKey()));
    targets.resize(elements.size());
    for (std::size_t i = 0; i < elements.size(); ++i) addTime(elements[i], targets[i]);
  }

  void resolveTimes() {
    std::optional<double>& epoch = test_.options.play.epoch;
    if (!epoch) {
      epoch = chooseEpoch(times_);
      const auto relative = std::ranges::find(times_, false, &TimeValue::isDate);
      if (epoch.value_or(0) != 0 && relative != times_.end()) {
        timeTargets_[relative - times_.begin()].first.fail(
            "this time counts from frame 0, which a date before 2000 in the same test would move",
            "set 'epoch' in 'options', or write the time as a date");
      }
    }
    for (std::size_t i = 0; i < times_.size(); ++i) {
      const auto& [value, target] = timeTargets_[i];
      *target = times_[i].getSecondsSince(epoch.value_or(0));
      if (*target < 0)
        value.fail(fmt::format("'{}' is {} s before frame 0", value.getKey(), -*target));
    }
  }

  std::filesystem::path directory_;
  TestDefinition test_;
  std::deque<std::pair<Assertion, TomlValue>> assertions_;  ///< `timeTargets_` points into these.
  std::vector<TimeValue> times_;
  std::vector<std::pair<TomlValue, double*>> timeTargets_;
};

}  // namespace

std::vector<TestDefinition> readSuite(const std::filesystem::path& path) {
  const Source source(getDisplayName(path), toUtf8(readBytes(path), getDisplayName(path)));
  toml::table root;
  try {
    root = toml::parse(source.getText());
  } catch (const toml::parse_error& error) {
    throw Error("syntax", std::string(error.description()),
                locateToml(source, error.source().begin));
  }
  std::vector<TestDefinition> tests;
  TomlValue(source, root, "").visitMembers({{"test", [&](const TomlValue& array) {
                                               for (const TomlValue& table : array.getElements())
                                                 tests.push_back(TestReader(path).readTest(table));
                                             }}});
  if (tests.empty())
    throw Error("bad-suite", "the suite has no [[test]] table", {.file = source.getName()});
  return tests;
}

}  // namespace orrery
