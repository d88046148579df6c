// Output to standard output, or to a file that is replaced atomically.
#pragma once

#include <filesystem>
#include <memory>
#include <span>
#include <string_view>

#include "orrery/diagnostic.hpp"

namespace orrery {

/// Until `commit()`, a file keeps its old contents, and destroying this object leaves no trace.
/// A symbolic link is followed and permissions are kept; a device or a pipe is written in place;
/// a name that ends in ".gz" or a gzipped scene's extension is compressed. Failures throw Error.
class OutputFile {
 public:
  /// An empty path or "-" is standard output. Throws if `path` is one of `inputs`.
  explicit OutputFile(const std::filesystem::path& path = {},
                      std::span<const std::filesystem::path> inputs = {}, bool compress = false);
  OutputFile(const OutputFile&) = delete;
  OutputFile& operator=(const OutputFile&) = delete;
  ~OutputFile();

  /// Small writes are buffered.
  void write(std::string_view bytes);
  /// Writes the buffer. The destination file is not replaced yet.
  void flush();
  /// Finishes the output. Call it once, last.
  void commit();

  [[nodiscard]] bool isTerminal() const;
  /// Whether `commit()` renames a file into place, rather than closing a stream.
  [[nodiscard]] bool isFile() const;

  /// For a signal handler that ends the process: removes every temporary file that has a name.
  static void removeTemporaries() noexcept;

 private:
  class Sink;
  std::unique_ptr<Sink> sink_;
};

/// Whether `error` reports only that the reader closed the pipe (EPIPE), as `head` does.
[[nodiscard]] bool isClosedPipe(const Error& error);

}  // namespace orrery
