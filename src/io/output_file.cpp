#include "orrery/output_file.hpp"

#include <fcntl.h>
#include <fmt/format.h>
#include <poll.h>
#include <sys/stat.h>
#include <unistd.h>
#include <zlib.h>

#include <array>
#include <atomic>
#include <optional>
#include <random>
#include <utility>

namespace orrery {
namespace {

namespace fs = std::filesystem;

constexpr std::size_t bufferBytes = std::size_t{64} << 10U;
constexpr std::string_view closedPipeCode = "closed-pipe";

// Paths of named temporary files, for removal by a signal handler.
std::array<std::atomic<const char*>, 16> namedTemporaries{};

}  // namespace

/// A temporary path in the directory of `target`, unlinked on destruction.
class TemporaryName {
 public:
  explicit TemporaryName(const fs::path& target) {
    std::random_device random;
    name_ = target.parent_path() / fmt::format(".orrery-{:08x}{:08x}.tmp", random(), random());
    swapEntry(nullptr, name_.c_str());
  }
  TemporaryName(const TemporaryName&) = delete;
  TemporaryName& operator=(const TemporaryName&) = delete;
  ~TemporaryName() {
    unlink(name_.c_str());
    swapEntry(name_.c_str(), nullptr);
  }

  [[nodiscard]] const char* get() const { return name_.c_str(); }

 private:
  static void swapEntry(const char* from, const char* to) {
    for (auto& entry : namedTemporaries) {
      const char* expected = from;
      if (entry.compare_exchange_strong(expected, to)) return;
    }
  }

  std::string name_;
};

namespace {

/// Follows symbolic links to a path that need not exist. Returns `nullopt` if `path` refers to an
/// open descriptor, as /dev/stdout does.
std::optional<fs::path> resolveSymlinks(fs::path path) {
  std::error_code error;
  // The caller's stat has ruled out a loop.
  while (fs::is_symlink(path, error)) {
    const fs::path directory = fs::canonical(fs::absolute(path).parent_path());
    if (directory.native().starts_with("/proc/")) return std::nullopt;
    path = directory / fs::read_symlink(path);
  }
  return fs::absolute(path);
}

std::string getDescriptorPath(int descriptor) {
  return fmt::format("/proc/self/fd/{}", descriptor);
}

}  // namespace

class OutputFile::Sink {
 public:
  Sink() = default;
  Sink(const Sink&) = delete;
  Sink& operator=(const Sink&) = delete;
  ~Sink() {
    if (compressor_ != nullptr) gzclose_w(compressor_);
    if (descriptor_ >= 0) close(descriptor_);
  }

  void open(const fs::path& path, std::span<const fs::path> inputs, bool compress) {
    const bool isStandardOutput = path.empty() || path == "-";
    name_ = isStandardOutput ? "<stdout>" : path.string();
    struct stat existing{};
    const bool exists =
        (isStandardOutput ? fstat(STDOUT_FILENO, &existing) : stat(path.c_str(), &existing)) == 0;
    throwUnless(exists || errno == ENOENT);
    if (exists && S_ISREG(existing.st_mode)) rejectInputPaths(existing, inputs);
    if (!isStandardOutput && (!exists || S_ISREG(existing.st_mode)))
      target_ = resolveSymlinks(path);

    if (target_) {
      openReplacement(exists ? &existing : nullptr);
    } else {
      descriptor_ = isStandardOutput
                        ? fcntl(STDOUT_FILENO, F_DUPFD_CLOEXEC, 3)
                        : ::open(path.c_str(), O_WRONLY | O_APPEND | O_CLOEXEC | O_NOCTTY);
      throwUnless(descriptor_ >= 0);
    }
    hasDefaultPipeSize_ = exists && S_ISFIFO(existing.st_mode);
    const fs::path extension = path.extension();
    if (compress || extension == ".gz" || extension == ".x3dz" || extension == ".x3dvz" ||
        extension == ".wrz") {
      compressor_ = gzdopen(fcntl(descriptor_, F_DUPFD_CLOEXEC, 3), "wb");
      throwUnless(compressor_ != nullptr);
    }
  }

  void write(std::string_view bytes) {
    if (buffer_.size() + bytes.size() > bufferBytes) flush();
    if (bytes.size() < bufferBytes) {
      buffer_ += bytes;
    } else {
      enlargePipeBuffer();
      writeUnbuffered(bytes);
    }
  }

  void flush() {
    writeUnbuffered(buffer_);
    buffer_.clear();
  }

  void commit() {
    flush();
    if (compressor_ != nullptr) throwUnless(gzclose_w(std::exchange(compressor_, nullptr)) == Z_OK);
    if (target_ && !temporary_) {
      temporary_.emplace(*target_);
      throwUnless(linkat(AT_FDCWD, getDescriptorPath(descriptor_).c_str(), AT_FDCWD,
                         temporary_->get(), AT_SYMLINK_FOLLOW) == 0);
    }
    throwUnless(close(std::exchange(descriptor_, -1)) == 0);
    if (target_) throwUnless(rename(temporary_->get(), target_->c_str()) == 0);
  }

  [[nodiscard]] bool isTerminal() const { return isatty(descriptor_) != 0; }
  [[nodiscard]] bool isFile() const { return target_.has_value(); }

 private:
  void throwUnless(bool succeeded) const {
    if (succeeded) return;
    const int errorNumber = errno;
    throw Error(std::string(errorNumber == EPIPE ? closedPipeCode : "cannot-write"),
                "cannot write: " + std::generic_category().message(errorNumber), {.file = name_});
  }

  void rejectInputPaths(const struct stat& output, std::span<const fs::path> inputs) const {
    for (const fs::path& input : inputs) {
      struct stat status{};
      if ((input == "-" ? fstat(STDIN_FILENO, &status) : stat(input.c_str(), &status)) != 0 ||
          status.st_dev != output.st_dev || status.st_ino != output.st_ino) {
        continue;
      }
      throw Error("output-is-input",
                  fmt::format("the output would overwrite the input '{}'", input.string()),
                  {.file = name_}, "write to another file");
    }
  }

  void openReplacement(const struct stat* existing) {
    if (existing != nullptr) throwUnless(access(target_->c_str(), W_OK) == 0);
    const mode_t mode = existing != nullptr ? 0600 : 0666;
#ifdef O_TMPFILE
    // An unnamed file is removed however the process terminates.
    if (access("/proc/self/fd", X_OK) == 0) {
      descriptor_ = ::open(target_->parent_path().c_str(), O_TMPFILE | O_WRONLY | O_CLOEXEC, mode);
    }
#endif
    if (descriptor_ < 0) {
      temporary_.emplace(*target_);
      descriptor_ = ::open(temporary_->get(), O_CREAT | O_EXCL | O_WRONLY | O_CLOEXEC, mode);
      throwUnless(descriptor_ >= 0);
    }
    if (existing == nullptr) return;
    // Only root can preserve another user's ownership, and some file systems have no modes.
    if (fchown(descriptor_, existing->st_uid, existing->st_gid) != 0) {
      std::ignore = fchown(descriptor_, static_cast<uid_t>(-1), existing->st_gid);
    }
    fchmod(descriptor_, existing->st_mode & 0777U);
  }

  /// A pipe buffer that fits a whole chunk avoids most blocking on the reader.
  void enlargePipeBuffer() {
#ifdef F_SETPIPE_SZ
    if (std::exchange(hasDefaultPipeSize_, false)) fcntl(descriptor_, F_SETPIPE_SZ, 1 << 20);
#endif
  }

  void writeUnbuffered(std::string_view bytes) {
    if (compressor_ != nullptr) {
      throwUnless(gzfwrite(bytes.data(), 1, bytes.size(), compressor_) == bytes.size());
      return;
    }
    while (!bytes.empty()) {
      const ssize_t written = ::write(descriptor_, bytes.data(), bytes.size());
      if (written >= 0) {
        bytes.remove_prefix(static_cast<std::size_t>(written));
      } else if (errno == EAGAIN) {
        pollfd writable{descriptor_, POLLOUT, 0};
        poll(&writable, 1, -1);
      } else {
        throwUnless(errno == EINTR);
      }
    }
  }

  std::string name_;
  std::optional<fs::path> target_;
  std::optional<TemporaryName> temporary_;
  int descriptor_ = -1;
  gzFile compressor_ = nullptr;
  bool hasDefaultPipeSize_ = false;
  std::string buffer_;
};

OutputFile::OutputFile(const fs::path& path, std::span<const fs::path> inputs, bool compress)
    : sink_(std::make_unique<Sink>()) {
  sink_->open(path, inputs, compress);
}

OutputFile::~OutputFile() = default;

void OutputFile::write(std::string_view bytes) { sink_->write(bytes); }
void OutputFile::flush() { sink_->flush(); }
void OutputFile::commit() { sink_->commit(); }
bool OutputFile::isTerminal() const { return sink_->isTerminal(); }
bool OutputFile::isFile() const { return sink_->isFile(); }

void OutputFile::removeTemporaries() noexcept {
  for (const auto& entry : namedTemporaries) {
    if (const char* name = entry.load()) unlink(name);
  }
}

bool isClosedPipe(const Error& error) {
  return !error.diagnostics().empty() && error.diagnostics().front().code == closedPipeCode;
}

}  // namespace orrery
