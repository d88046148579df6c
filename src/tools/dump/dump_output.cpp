#include "tools/dump/dump_output.hpp"

#include <fmt/format.h>

#include "base/number_format.hpp"
#include "tools/dump/npy_writer.hpp"

namespace orrery {
namespace {

int validateDigits(std::optional<int> digits) {
  if (digits && (*digits < 1 || *digits > exactDigits)) {
    throw Error("bad-digits",
                fmt::format("--digits must be from 1 to {}, not {}", exactDigits, *digits));
  }
  return digits.value_or(0);
}

std::vector<std::filesystem::path> listProtectedFiles(const Scene& scene,
                                                      const DumpOptions& options) {
  std::vector<std::filesystem::path> files = scene.files();
  files.insert(files.end(), options.inputs.begin(), options.inputs.end());
  return files;
}

}  // namespace

DumpOutput::DumpOutput(const std::filesystem::path& path, const DumpOptions& options,
                       const Scene& scene)
    : inputs_(listProtectedFiles(scene, options)),
      digits_(validateDigits(options.digits)),
      file_(path, inputs_),
      format_(options.format.value_or(
          getDumpFormat(path).value_or(file_.isTerminal() ? DumpFormat::table : DumpFormat::csv))),
      onProgress_(options.onProgress) {
  if (format_ != DumpFormat::npy) return;
  if (file_.isTerminal()) {
    throw Error("binary-to-terminal", "npy is binary, and the output is a terminal", {},
                "add -o FILE.npy");
  }
  if (file_.isFile()) sidecar_.emplace(getNpySidecarPath(path), inputs_);
}

void DumpOutput::reportProgress(std::size_t framesDone, std::size_t frameCount) {
  if (file_.isTerminal()) file_.flush();
  if (onProgress_) onProgress_(framesDone, frameCount);
}

void DumpOutput::commit() {
  // A full disk must be detected before either file is replaced.
  if (sidecar_) sidecar_->flush();
  file_.commit();
  if (sidecar_) sidecar_->commit();
}

}  // namespace orrery
