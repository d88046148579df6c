#include "io/byte_stream.hpp"

#include <fcntl.h>
#include <fmt/format.h>
#include <sys/stat.h>
#include <unistd.h>
#include <zlib.h>

#include <algorithm>
#include <cstdio>
#include <utility>

#include "base/large_memory.hpp"
#include "base/limits.hpp"

namespace orrery {

std::string getDisplayName(const std::filesystem::path& path) {
  return path == "-" ? "<stdin>" : path.string();
}

ByteStream ByteStream::fromFile(const std::filesystem::path& path) {
  std::string name = getDisplayName(path);
  return {path == "-" ? dup(STDIN_FILENO) : open(path.c_str(), O_RDONLY | O_CLOEXEC),
          std::move(name)};
}

ByteStream ByteStream::fromBytes(std::string_view bytes, const std::string& name) {
  const std::unique_ptr<std::FILE, int (*)(std::FILE*)> file(std::tmpfile(), std::fclose);
  const bool isStored = file && pwrite(fileno(file.get()), bytes.data(), bytes.size(), 0) ==
                                    static_cast<ssize_t>(bytes.size());
  return {isStored ? dup(fileno(file.get())) : -1, name};
}

ByteStream::ByteStream(int descriptor, std::string name)
    : name_(std::move(name)), file_(gzdopen(descriptor, "rb"), gzclose) {
  if (!file_) fail("cannot-read", "cannot open: " + std::generic_category().message(errno));
  if (struct stat status{}; fstat(descriptor, &status) == 0) {
    sizeOnDisk_ = static_cast<std::size_t>(status.st_size);
  }
  std::string start(4096, '\0');
  start.resize(read(start.data(), start.size()));
  start_ = std::move(start);
}

std::size_t ByteStream::read(char* out, std::size_t size) {
  const std::size_t bufferedCount = start_.copy(out, size, startOffset_);
  startOffset_ += bufferedCount;
  const std::size_t readCount = gzfread(out + bufferedCount, 1, size - bufferedCount, file_.get());
  int status = Z_OK;
  gzerror(file_.get(), &status);
  if (status == Z_ERRNO) {
    fail("cannot-read", "cannot read: " + std::generic_category().message(errno));
  }
  if (status != Z_OK) fail("cannot-read", "the gzip data is corrupt or truncated");
  return bufferedCount + readCount;
}

std::size_t ByteStream::readText(char* out, std::size_t size) {
  if (!std::exchange(isTextStarted_, true)) {
    if (std::string encoding = detectEncoding(start_); !encoding.empty()) {
      transcoder_.emplace(std::move(encoding), "UTF-8", name_);
      transcoder_->convert(start_, false, transcoded_);
      startOffset_ = start_.size();
      if (transcoded_.starts_with(utf8ByteOrderMark))
        transcoded_.erase(0, utf8ByteOrderMark.size());
    } else if (start_.starts_with(utf8ByteOrderMark)) {
      startOffset_ = utf8ByteOrderMark.size();
    }
  }
  if (!transcoder_) return read(out, size);
  for (bool isLast = false; !isLast && transcoded_.size() < size;) {
    const std::size_t count = read(out, size);
    isLast = count < size;
    transcoder_->convert({out, count}, isLast, transcoded_);
  }
  const std::size_t count = transcoded_.copy(out, size);
  transcoded_.erase(0, count);
  return count;
}

std::string ByteStream::readAll() {
  using namespace std::string_view_literals;
  const auto checkFileSize = [&](std::size_t size) {
    if (size <= limits::maxFileBytes) return;
    fail("limit", fmt::format("the file is larger than {} MiB", limits::maxFileBytes >> 20U));
  };
  checkFileSize(sizeOnDisk_);
  // No supported format starts like this, and /dev/zero never ends.
  if (start_.starts_with("\0\0\0\0"sv)) fail("not-a-scene", "the file is not text");

  constexpr std::size_t chunkBytes = std::size_t{1} << 18U;
  constexpr std::size_t paddingBytes = 128;  // Detects the end, and lets simdjson parse in place.
  std::string bytes;
  bytes.reserve(sizeOnDisk_ + paddingBytes);
  preferHugePages(bytes.data(), sizeOnDisk_);
  for (bool isAtEnd = false; !isAtEnd;) {
    const std::size_t size = bytes.size();
    const std::size_t available = bytes.capacity() - size;
    const std::size_t requested = available == 0 ? chunkBytes : std::min(available, chunkBytes);
    // Leaves the new bytes uninitialized. The callback must not throw, so `read` follows it.
    bytes.resize_and_overwrite(size + requested, [](char*, std::size_t count) { return count; });
    const std::size_t count = read(bytes.data() + size, requested);
    bytes.resize(size + count);
    isAtEnd = count < requested;
    if (bytes.size() > limits::maxInflatedBytes && gzdirect(file_.get()) == 0 &&
        bytes.size() > limits::maxInflationRatio * std::max<z_off_t>(gzoffset(file_.get()), 0)) {
      fail("limit",
           fmt::format("the gzip data inflates to more than {} MiB and {} times its size",
                       limits::maxInflatedBytes >> 20U, limits::maxInflationRatio),
           "decompress the file first");
    }
    checkFileSize(bytes.size());
  }
  return bytes;
}

void ByteStream::fail(std::string code, std::string message, std::string help) const {
  throw Error(std::move(code), std::move(message), {.file = name_}, std::move(help));
}

}  // namespace orrery
