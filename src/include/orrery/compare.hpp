// Compares the motion of two scenes, goldens or dumps, and locates the origin of a difference.
//
//   const orrery::Comparison result = orrery::compare("arm.x3d", "arm.golden");
//   if (!result.alike()) std::cerr << toString(result);
//
// Every function here may be called from several threads at once.
#pragma once

#include <array>
#include <variant>

#include "orrery/dump.hpp"

namespace orrery {

/// A loaded scene, or the path of a scene, a golden or a dump. "-" is standard input.
using MotionSource = std::variant<Scene, std::filesystem::path>;

struct Rename {
  std::string from;
  std::string to;
};

enum class UpAxis : std::uint8_t { y, z };

/// Against a golden, each member that is left at its default takes the recorded value.
struct CompareOptions {
  /// A position may differ by this times max(1, its distance from the world origin), and an axis
  /// by `tolerance / radius` of its length. By default only rounding error is allowed.
  std::optional<double> tolerance{};
  double radius = 1;
  std::optional<double> positionTolerance{};  ///< In metres; replaces `tolerance` for positions.
  std::optional<double> angleTolerance{};     ///< In radians; replaces `tolerance` for axes.
  /// Pairs a label on either side with another label on the other. Covers "from#2" and "from/x".
  std::vector<Rename> map{};
  bool named = false;                  ///< Exclude rows that have no DEF name.
  std::vector<std::string> exclude{};  ///< Globs of rows, "NODE.FIELD"s, meshes and scenarios.
  bool posesOnly = false;              ///< Exclude the other channels.
  UpAxis upAxis = UpAxis::y;           ///< Of the second side.
  std::string scenario{};              ///< Compare only the scenario with this name.

  /// By default, the times of a dump or a golden, or else times that cover both scenes' motion.
  Frames frames{};
  /// Simulation options; `nodes` selects the rows. `events` and `play` replace the scenarios.
  Options play{};
  /// Use `play.fps` even if a dump or a golden has another frame rate.
  bool keepFps = false;
  LoadOptions load{};
  ProgressListener onProgress{};  ///< Not called while the total is unknown, as for a dump.
};

enum class Channel : std::uint8_t { pose, visibility, fields, vertices };
[[nodiscard]] std::string_view toString(Channel channel);

/// One way to start a scene's motion.
struct Scenario {
  enum class Kind : std::uint8_t { idle, sensor, timer };

  std::string name = "idle";  ///< Otherwise the label of the sensor or the timer.
  Kind kind = Kind::idle;
  std::vector<Event> events{};      ///< To append to `Options::events`.
  std::vector<std::string> play{};  ///< To append to `Options::play`.
  double endTime = 0;               ///< The last compared time, which may exceed 10 minutes.
};

/// The scenarios in which `compare` would play `scene`, "idle" first.
[[nodiscard]] std::vector<Scenario> listScenarios(const Scene& scene, const Options& options = {});

struct Comparison {
  struct Side {
    std::string name{};
    std::vector<std::string> unpaired{};  ///< Labels of rows and meshes that the other side lacks.
    int digits = 0;                       ///< Significant digits of a rounded dump; 0 if exact.
    double errorBound = 0;                ///< As recorded by `bake`; 0 if there is none.
    bool isFloat32 = false;               ///< Whether the file stores single-precision numbers.
    std::vector<std::string> rows{};      ///< This side's label for each of `Comparison::rows`.
    std::string space{};                  ///< This side's `Options::space`, after `map`.
    std::vector<std::string> unresolved{};  ///< URLs that are unresolved on this side only.
  };

  /// The difference between the two values of a row, a field or a mesh at one moment.
  struct Difference {
    std::string node{};
    Moment moment{};
    /// The largest displacement of a point within the radius, a vertex or a field component.
    double distance = 0;
    double offset = 0;              ///< The displacement of a row's origin.
    std::optional<double> angle{};  ///< In radians; only for poses that are not singular.
    Channel channel = Channel::pose;
    std::optional<std::size_t> vertex{};
    /// Set if a golden's digest detected the difference. It then lies between this time and
    /// `moment`, and its size is an estimate.
    std::optional<double> intervalStart{};
    std::string detail{};  ///< Such as "shown in a.x3d, hidden in b.x3d".
  };

  /// A difference that is not inherited from a parent row or, for a mesh, from a joint.
  struct Cause {
    std::string node{};
    Moment since{};
    std::size_t descendants = 0;        ///< Rows that inherit the difference.
    std::vector<Location> locations{};  ///< One for each side that is a scene.
    Channel channel = Channel::pose;
  };

  struct ScenarioResult {
    enum class Status : std::uint8_t { alike, different, notCompared };

    std::string name{};
    /// The input of each side; empty on a side that lacks the sensor or the timer. With `map`, that
    /// of "idle" has the renamed `Options::events` and `Options::play`, and replaces them.
    std::array<Scenario, 2> inputs{};
    Status status = Status::alike;
    std::string reason{};  ///< The error, if it was not compared.
    std::size_t times = 0;
    Moment start{};
    Moment end{};
    std::optional<Difference> first{};
    std::optional<Difference> worst{};
    std::vector<std::size_t> differingRows{};  ///< Indices of `Comparison::rows`.
  };

  std::array<Side, 2> sides{};
  std::vector<std::filesystem::path> files{};  ///< Every file that was read.
  std::optional<double> tolerance{};
  double radius = 0;
  std::optional<double> positionTolerance{};
  std::optional<double> angleTolerance{};
  /// A pose P of the second side is compared as `[0] * P * [1]`, to convert its up axis.
  std::array<glm::dmat4, 2> axisConversion{glm::dmat4(1), glm::dmat4(1)};
  double epoch = 0;
  FrameRate fps{};

  std::vector<std::string> rows{};    ///< The labels of the compared rows.
  std::vector<std::string> fields{};  ///< The compared "NODE.FIELD"s.
  std::vector<std::string> meshes{};  ///< The labels of the compared meshes.
  std::vector<Channel> channels{};
  std::vector<ScenarioResult> scenarios{};
  std::vector<std::string> notes{};

  // The remaining members describe the first scenario that differs, or else the first scenario.
  std::size_t reportedScenario = 0;
  std::size_t times = 0;
  Moment start{};
  Moment end{};
  std::size_t differingRows = 0;
  std::optional<Difference> first{};
  std::optional<Difference> worst{};
  std::size_t causeCount = 0;
  std::vector<Cause> causes{};           ///< The earliest hundred.
  std::vector<std::string> reproduce{};  ///< A command line that compares only that scenario.

  [[nodiscard]] bool alike() const {
    return !first && sides[0].unpaired.empty() && sides[1].unpaired.empty() &&
           sides[0].unresolved.empty() && sides[1].unresolved.empty();
  }
};

/// Streams both sides, in memory that does not grow with the frame count. Throws Error if there is
/// nothing to compare, if a file is damaged or lacks a requested time, or if the sides differ in
/// the nodes that an unplayable scenario would reach.
[[nodiscard]] Comparison compare(const MotionSource& a, const MotionSource& b,
                                 const CompareOptions& options = {});

/// Whether two poses differ by more than the tolerances and precisions of `comparison`.
/// `b` is a pose of the second side, before `axisConversion`.
[[nodiscard]] bool arePosesDifferent(const Comparison& comparison, const Pose& a, const Pose& b);

[[nodiscard]] std::string toString(const Comparison& comparison);
[[nodiscard]] std::string toJson(const Comparison& comparison);
/// "Earth at t = 2 (frame 120): distance 0.25 ...", as in the report.
[[nodiscard]] std::string toString(const Comparison::Difference& difference);

struct UpdateOptions {
  DumpOptions dump{};
  /// Replace a file even if that discards recorded rows or motion, or if it cannot be read.
  bool force = false;
};

struct GoldenUpdate {
  enum class Status : std::uint8_t { created, unchanged, updated };

  std::filesystem::path path{};
  Status status = Status::created;
  std::optional<Comparison> comparison{};  ///< Of the scene with the previous contents.
  /// Of a golden whose options changed: the previous and the new ones, as command-line arguments.
  std::optional<std::array<std::string, 2>> options{};
};

/// Of `a` and `b`, one is a scene and the other is the path of its golden or dump, which is
/// recorded unless nothing differs. Missing directories are created. A golden keeps its recorded
/// options, and a dump its format, frame rate, times and digits, unless the arguments replace them.
GoldenUpdate updateGolden(const MotionSource& a, const MotionSource& b,
                          const CompareOptions& options = {}, const UpdateOptions& update = {});
/// "PATH: created", "PATH: unchanged", or "PATH: updated" and a summary of the changes.
[[nodiscard]] std::string toString(const GoldenUpdate& update);

/// A row of a scene at one time: the subject of `isAt` and `pointsAt`.
struct NodeAt {
  Scene scene;
  std::string label;
  double time = 0;
  Options options{};
};

struct MatchResult {
  bool holds = false;
  std::string report{};
};

/// Whether the row's origin is at `position`, within `tolerance` times max(1, its distance from
/// the world origin).
[[nodiscard]] MatchResult isAt(const NodeAt& node, const glm::dvec3& position,
                               double tolerance = 1e-9);
/// Whether the row's `axis` points at a row's origin or at a point, within `tolerance` radians.
[[nodiscard]] MatchResult pointsAt(const NodeAt& node,
                                   const std::variant<std::string, glm::dvec3>& target,
                                   const glm::dvec3& axis = {0, 0, 1}, double tolerance = 1e-9);

}  // namespace orrery
