// Reading whole files, and converting them to and from UTF-8.
#pragma once

#include <filesystem>
#include <string>

#include "io/byte_stream.hpp"

namespace orrery {

/// The bytes of a file, decompressed if it is gzipped. "-" is standard input.
[[nodiscard]] std::string readBytes(const std::filesystem::path& path);
/// The bytes of a regular file as they are stored, for binary data that may resemble gzip.
[[nodiscard]] std::string readRawBytes(const std::filesystem::path& path);
/// Converts from `detectEncoding(bytes)`, and removes a byte order mark. `name` is for diagnostics.
[[nodiscard]] std::string toUtf8(std::string bytes, const std::string& name);
/// The inverse of `toUtf8`: `text` with the encoding and byte order mark of the file `original`.
[[nodiscard]] std::string fromUtf8(std::string_view text, std::string_view original,
                                   const std::string& name);

}  // namespace orrery
