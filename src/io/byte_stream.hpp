// Sequential reading of a file, with transparent gzip decompression.
#pragma once

#include <filesystem>
#include <memory>
#include <optional>
#include <string>
#include <string_view>

#include "io/transcoder.hpp"
#include "orrery/diagnostic.hpp"

struct gzFile_s;  // NOLINT(readability-identifier-naming): declared by zlib.

namespace orrery {

/// The name of `path` in diagnostics.
[[nodiscard]] std::string getDisplayName(const std::filesystem::path& path);

class ByteStream {
 public:
  /// "-" is standard input.
  [[nodiscard]] static ByteStream fromFile(const std::filesystem::path& path);
  [[nodiscard]] static ByteStream fromBytes(std::string_view bytes, const std::string& name);

  /// The file name in diagnostics.
  [[nodiscard]] const std::string& name() const { return name_; }
  /// The first 4 KiB, which the read functions return too.
  [[nodiscard]] std::string_view start() const { return start_; }

  /// Returns the byte count, which is less than `size` only at the end of the file.
  std::size_t read(char* out, std::size_t size);
  /// As `read`, but converts to UTF-8 without a byte order mark. Do not mix the two.
  std::size_t readText(char* out, std::size_t size);
  /// The remaining bytes. Throws if they exceed `limits::maxFileBytes` or the gzip limits.
  [[nodiscard]] std::string readAll();

  /// Throws an Error whose location is the whole file.
  [[noreturn]] void fail(std::string code, std::string message, std::string help = {}) const;

 private:
  ByteStream(int descriptor, std::string name);

  std::string name_;
  std::size_t sizeOnDisk_ = 0;
  std::unique_ptr<gzFile_s, int (*)(gzFile_s*)> file_;
  std::string start_;
  std::size_t startOffset_ = 0;
  bool isTextStarted_ = false;
  std::optional<Transcoder> transcoder_;
  std::string transcoded_;  ///< Converted, and not yet returned.
};

}  // namespace orrery
