// One side of a comparison, opened.
#pragma once

#include "tools/compare/golden.hpp"
#include "tools/dump/dump_reader.hpp"

namespace orrery {

/// A file named *.golden counts as a damaged golden unless it is recognisable as something else.
[[nodiscard]] bool isGoldenFile(const ByteStream& bytes);

/// Exactly one of `scene`, `golden` and `dump` is set once `loadScene` has been called.
struct Input {
  /// Reads a golden, or the start of a dump. A scene is loaded later, since a golden on the other
  /// side may have options for that.
  Input(const MotionSource& source, ThreadPool& threadPool);

  void loadScene(const LoadOptions& options);
  /// Starts reading the dump again. Requires `isRegularFile`.
  void reopenDump(ThreadPool& threadPool);

  [[nodiscard]] bool isScene() const { return !golden && !dump; }
  /// The names that --map can refer to.
  [[nodiscard]] std::vector<std::string> listNames() const;
  [[nodiscard]] std::vector<std::filesystem::path> listFiles() const;

  std::string name;
  std::filesystem::path path;  ///< Empty for a scene that was loaded by the caller.
  bool isRegularFile = false;
  std::optional<Scene> scene;
  std::unique_ptr<Golden> golden;
  std::unique_ptr<DumpReader> dump;

 private:
  std::optional<ByteStream> unreadScene_;
};

}  // namespace orrery
