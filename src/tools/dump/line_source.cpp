#include "tools/dump/line_source.hpp"

#include <algorithm>
#include <utility>

#include "base/source.hpp"

namespace orrery {
namespace {

constexpr std::size_t batchBytes = std::size_t{1} << 20U;
constexpr std::size_t maxLineBytes = std::size_t{16} << 20U;

}  // namespace

LineSource::LineSource(ByteStream bytes) : bytes_(std::move(bytes)) {
  refill();
  const std::size_t firstEnding = text_.find_first_of("\r\n");
  const std::size_t afterReturns = text_.find_first_not_of('\r', firstEnding);
  if (afterReturns != std::string_view::npos && text_[afterReturns] != '\n') ending_ = '\r';
}

bool LineSource::refill() {
  if (atEnd_) return false;
  const std::string_view kept = text_.substr(next_);
  if (kept.size() > maxLineBytes) {
    throw Error("bad-dump", "this line, or a quoted cell that starts in it, is longer than 16 MiB",
                {bytes_.name(), static_cast<std::uint32_t>(nextNumber_), 1});
  }
  if (std::exchange(isBufferInUse_, false)) std::swap(buffer_, previousBuffer_);
  Buffer replacedBuffer;
  if (kept.size() + batchBytes > buffer_.capacity) {
    const std::size_t capacity = kept.size() + 2 * batchBytes;
    replacedBuffer =
        std::exchange(buffer_, {std::make_unique_for_overwrite<char[]>(capacity), capacity});
  }
  std::char_traits<char>::move(buffer_.bytes.get(), kept.data(), kept.size());
  char* out = buffer_.bytes.get() + kept.size();
  const std::size_t readCount = bytes_.readText(out, batchBytes);
  text_ = {buffer_.bytes.get(), kept.size() + readCount};
  next_ = 0;
  atEnd_ = readCount == 0;
  return true;
}

std::optional<Line> LineSource::findLine(bool csvQuotes) {
  if (next_ == text_.size()) return std::nullopt;
  std::size_t end = next_;
  afterNumber_ = nextNumber_;
  for (bool quoted = false;; ++end) {
    const std::size_t start = end;
    end = std::min(text_.find(ending_, start), text_.size());
    ++afterNumber_;
    const std::string_view part = text_.substr(start, end - start);
    if (csvQuotes && std::count(part.begin(), part.end(), '"') % 2 != 0) quoted = !quoted;
    if (!quoted || end == text_.size()) break;
  }
  const bool isTerminated = end != text_.size();
  if (!isTerminated && !atEnd_) return std::nullopt;
  after_ = isTerminated ? end + 1 : end;
  std::string_view text = text_.substr(next_, end - next_);
  while (text.ends_with('\r')) text.remove_suffix(1);
  return Line{text, nextNumber_, isTerminated};
}

std::optional<Line> LineSource::peek() {
  std::optional<Line> line = findLine(false);
  while (!line && refill()) line = findLine(false);
  return line;
}

void LineSource::skip() {
  next_ = after_;
  nextNumber_ = afterNumber_;
}

std::span<const Line> LineSource::readBatch(bool csvQuotes) {
  lines_.swap(previousLines_);
  lines_.clear();
  do {
    const bool hasQuotes = csvQuotes && text_.find('"', next_) != std::string_view::npos;
    while (const std::optional<Line> line = findLine(hasQuotes)) {
      lines_.push_back(*line);
      skip();
    }
  } while (lines_.empty() && refill());
  isBufferInUse_ = true;
  return lines_;
}

Location LineSource::locate(const Line& line, std::string_view part) const {
  Location location = Source(bytes_.name(), std::string(line.text))
                          .getLocation(static_cast<std::uint32_t>(part.data() - line.text.data()));
  location.line += static_cast<std::uint32_t>(line.number - 1);
  return location;
}

}  // namespace orrery
