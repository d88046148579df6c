// The main header: loads a scene, simulates it, and returns the poses of its nodes.
//
//   const auto scene = orrery::Scene::fromFile("scenes/solar_system.x3d");
//   orrery::Simulation simulation(scene);
//   simulation.seek(10);
//   const glm::dmat4 moon = simulation.worldFromLocal("Moon");
//
// Metres, radians and seconds; right-handed, +Y up, column vectors. Bad input throws Error.
#pragma once

#include <filesystem>
#include <functional>
#include <glm/ext/matrix_double4x4.hpp>

#include "orrery/block.hpp"
#include "orrery/diagnostic.hpp"
#include "orrery/options.hpp"
#include "orrery/timeline.hpp"
#include "orrery/value.hpp"

namespace orrery {

[[nodiscard]] std::string_view version();

/// A loaded scene. It is immutable, so copies are cheap and any number of threads may share it.
///
/// A *row* is one instance of a node that has a pose, numbered in depth-first order.
/// Loading throws only if a file cannot be parsed as a scene. Whether any other error matters
/// depends on the requested values, so a Simulation reports those.
class Scene {
 public:
  /// X3D (XML, Classic or JSON), VRML97, HTML or glTF, plain or gzipped. "-" is standard input.
  [[nodiscard]] static Scene fromFile(const std::filesystem::path& path,
                                      const LoadOptions& options = {});
  /// `name` appears in diagnostics, and relative URLs resolve against it.
  [[nodiscard]] static Scene fromString(std::string text, const std::string& name = "<string>",
                                        const LoadOptions& options = {});

  [[nodiscard]] std::size_t rowCount() const;
  [[nodiscard]] std::string label(std::size_t row) const;
  /// The row with this label. Throws, with a suggestion, if there is none.
  [[nodiscard]] std::size_t row(std::string_view label) const;
  [[nodiscard]] std::optional<std::size_t> parent(std::size_t row) const;
  [[nodiscard]] Location location(std::size_t row) const;
  /// The type of "NODE.FIELD".
  [[nodiscard]] FieldType fieldType(std::string_view field) const;

  /// 0, or the second midnight after the latest calendar date that an editor saved in a timer.
  [[nodiscard]] double defaultEpoch() const;
  /// Every file that was read, the scene's own first.
  [[nodiscard]] std::vector<std::filesystem::path> files() const;

 private:
  friend struct InternalAccess;
  struct Impl;

  explicit Scene(std::shared_ptr<const Impl> impl) : impl_(std::move(impl)) {}
  std::shared_ptr<const Impl> impl_;
};

/// One run of a scene, for one thread at a time. It starts at frame 0.
/// The same scene, options and events give bit-identical results, however a frame is reached.
class Simulation {
 public:
  /// Throws every error that could change a selected row or field, unless `keepGoing` is set.
  explicit Simulation(Scene scene, Options options = {});
  Simulation(Simulation&&) noexcept;
  Simulation& operator=(Simulation&&) noexcept;
  ~Simulation();

  [[nodiscard]] const Scene& scene() const;
  [[nodiscard]] const Options& options() const;
  [[nodiscard]] double epoch() const;
  /// The rows that `Options::nodes` selected, ascending. A Block has one column for each.
  [[nodiscard]] std::span<const std::size_t> rows() const;

  [[nodiscard]] Moment now() const;
  void step();
  /// Moves to `time` seconds after frame 0, forwards or backwards. A time between two frames is an
  /// additional tick that does not affect later frames.
  void seek(double time);

  /// Sends an event to "NODE.FIELD" in the next frame. `value` is written as in a scene file.
  void send(std::string_view field, std::string_view value);
  void send(std::string_view field, const Value& value);
  /// The current value of "NODE.FIELD".
  [[nodiscard]] Value field(std::string_view field);

  /// Maps a selected row's space to the world, or to `Options::space` if that is set.
  /// May contain shear or a reflection, and is singular if a scale is 0.
  [[nodiscard]] glm::dmat4 worldFromLocal(std::size_t row);
  [[nodiscard]] glm::dmat4 worldFromLocal(std::string_view label);

  /// The seconds in which every cycle of the scene completes once; 0 if it is static. Not capped.
  [[nodiscard]] double naturalDuration() const;
  /// Whether poses depend on earlier frames, so that seeking must simulate all of them.
  [[nodiscard]] bool hasState() const;
  /// The moments that `frames` selects in this simulation.
  [[nodiscard]] Timeline timeline(const Frames& frames) const;

  /// Evaluates the timeline on `Options::threads` threads. `consume` receives the blocks in order,
  /// one at a time, and must not retain them. Afterwards the simulation is at the last moment.
  void run(const Timeline& timeline, const std::function<void(const Block&)>& consume);
  /// Evaluates `moments`, which must not descend. The block is valid until the next call.
  [[nodiscard]] const Block& pose(std::span<const Moment> moments);
  /// The number of moments that `pose` evaluates most efficiently in one call.
  [[nodiscard]] std::size_t framesPerBlock() const;

 private:
  friend struct InternalAccess;
  class Impl;

  explicit Simulation(std::unique_ptr<Impl> impl);
  std::unique_ptr<Impl> impl_;
};

}  // namespace orrery
