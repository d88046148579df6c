// Writes motion as CSV, JSON lines, a human-readable table or a NumPy array.
#pragma once

#include "orrery/orrery.hpp"

namespace orrery {

enum class DumpFormat : std::uint8_t { csv, jsonl, table, npy };

/// The format of a file's extension, ignoring a final ".gz".
[[nodiscard]] std::optional<DumpFormat> getDumpFormat(const std::filesystem::path& path);

/// Called periodically with the number of completed frames and the total.
using ProgressListener = std::function<void(std::size_t done, std::size_t total)>;

struct DumpOptions {
  /// By default that of the extension; otherwise a table on a terminal, and CSV elsewhere.
  std::optional<DumpFormat> format{};
  /// Round to 1 to 17 significant digits. By default numbers read back exactly.
  std::optional<int> digits{};
  /// Files that must not be replaced, besides the scene's own.
  std::vector<std::filesystem::path> inputs{};
  ProgressListener onProgress{};
};

/// Plays `timeline` and writes the simulation's rows, or its `Options::fields` if it has any.
/// `path` is as for an OutputFile. The labels and times of "a.npy" go into "a.npy.json".
void writeDump(Simulation& simulation, const Timeline& timeline, const std::filesystem::path& path,
               const DumpOptions& options = {});

}  // namespace orrery
