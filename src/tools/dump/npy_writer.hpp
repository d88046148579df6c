// NumPy's array file, and the JSON sidecar that labels its axes.
#pragma once

#include "orrery/dump.hpp"
#include "orrery/output_file.hpp"

namespace orrery {

inline constexpr std::string_view npyMagic = "\x93NUMPY";

/// The path of `array`, or of its target if it is a symbolic link, with ".json" appended.
[[nodiscard]] std::filesystem::path getNpySidecarPath(std::filesystem::path array);
/// That path, unless the sidecar exists only beside a link or under the name without ".gz".
[[nodiscard]] std::filesystem::path findNpySidecar(const std::filesystem::path& array);

class NpyWriter {
 public:
  /// Starts a float64 array of `shape`, such as "61, 3, 3, 4". `digits` is 0 for exact numbers.
  NpyWriter(OutputFile& output, std::string_view shape, int digits);

  void write(const Block& block);
  void write(std::span<const double> numbers);

 private:
  OutputFile& output_;
  int digits_;
  std::vector<Pose> frame_;
  std::vector<std::uint32_t> movingColumns_;
};

/// `labels` name the indices of the array's second axis.
void writeNpySidecar(OutputFile& output, const Simulation& simulation, const Timeline& timeline,
                     std::span<const std::string> labels, int digits);

}  // namespace orrery
