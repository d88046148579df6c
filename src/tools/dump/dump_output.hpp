// The destination of a dump: its format, its file and, for npy, its sidecar.
#pragma once

#include "orrery/dump.hpp"
#include "orrery/output_file.hpp"

namespace orrery {

/// No file is replaced until `commit`.
class DumpOutput {
 public:
  /// Validates `options`. Refuses to replace a file of `scene` or of `options.inputs`.
  DumpOutput(const std::filesystem::path& path, const DumpOptions& options, const Scene& scene);

  [[nodiscard]] DumpFormat getFormat() const { return format_; }
  /// Significant digits; 0 for exact numbers.
  [[nodiscard]] int getDigits() const { return digits_; }
  [[nodiscard]] OutputFile& getFile() { return file_; }
  /// Null unless the dump is an npy file.
  [[nodiscard]] OutputFile* findSidecar() { return sidecar_ ? &*sidecar_ : nullptr; }

  /// Calls `DumpOptions::onProgress`, and flushes a terminal.
  void reportProgress(std::size_t framesDone, std::size_t frameCount);
  void commit();

 private:
  std::vector<std::filesystem::path> inputs_;
  int digits_;
  OutputFile file_;
  DumpFormat format_;
  std::optional<OutputFile> sidecar_;
  ProgressListener onProgress_;
};

}  // namespace orrery
