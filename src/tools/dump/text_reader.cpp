// CSV and JSON lines: lines are parsed in parallel, then gathered into frames in order.
#include <fmt/format.h>

#include <unordered_map>

#include "base/limits.hpp"
#include "base/strings.hpp"
#include "tools/dump/dump_reader.hpp"
#include "tools/dump/dump_times.hpp"
#include "tools/dump/line_source.hpp"
#include "tools/dump/row_parser.hpp"

namespace orrery {
namespace {

constexpr std::size_t maxLinesBeforeHeader = 100;
/// Twice the row limit of a spreadsheet.
constexpr std::size_t maxEmptyLines = std::size_t{2} << 20U;
constexpr std::size_t linesPerTask = 256;
constexpr std::size_t maxBufferedPoses = 1'000'000;
constexpr std::size_t maxCachedBytes = std::size_t{64} << 20U;

class TextReader final : public DumpReader {
 public:
  TextReader(ByteStream bytes, ThreadPool& threadPool)
      : source_(std::move(bytes)), threadPool_(threadPool) {
    findHeader();
    nextLines_ = source_.readBatch(format_ == DumpFormat::csv);
    // Enough to infer the frame rate.
    readFrames(3);
    if (moments_.empty()) source_.bytes().fail("empty-dump", "the dump contains no rows");
    rateEstimator_ = FrameRateEstimator(moments_, precisions_.times.getPrecisionIfRounded());
  }

  [[nodiscard]] DumpFormat getFormat() const override { return format_; }
  [[nodiscard]] const std::vector<std::string>& getLabels() const override { return labels_; }
  [[nodiscard]] FrameRate getRate() const override { return rateEstimator_.getRate(); }
  [[nodiscard]] Precision getPrecision() const override { return precisions_.poses.getPrecision(); }
  [[nodiscard]] std::optional<std::size_t> getUnterminatedColumn() const override {
    return unterminatedColumn_;
  }

  Block readBlock() override {
    if (hasReturnedBlock_) {
      poses_.erase(poses_.begin(),
                   poses_.begin() + static_cast<std::ptrdiff_t>(getCompletePoseCount()));
      moments_.clear();
      // A scene poses several frames as cheaply as one.
      readFrames(std::clamp<std::size_t>(maxBufferedPoses / columns_.size(), 1, 8));
    }
    hasReturnedBlock_ = true;
    const Precision times = precisions_.times.getPrecisionIfRounded();
    for (Moment& moment : moments_) moment = rateEstimator_.restoreMoment(moment, times);
    return makeBlock(moments_, std::span(poses_).first(getCompletePoseCount()));
  }

 private:
  struct ParsedLine : DumpRow {
    bool containsRow;
  };

  /// A row of the first frame. A constant one need not be parsed again.
  struct Column {
    std::string writtenLabel;
    std::string textAfterMoment;
    Pose pose;
    std::size_t framesSeen = 1;
  };

  [[nodiscard]] std::size_t getCompletePoseCount() const {
    return moments_.size() * columns_.size();
  }

  void findHeader() {
    bool isEmpty = true;
    for (std::size_t i = 0; i < maxLinesBeforeHeader; ++i, source_.skip()) {
      const std::optional<Line> line = source_.peek();
      if (!line) break;
      if (isEmpty && trimWhitespace(line->text).starts_with('{')) {
        format_ = DumpFormat::jsonl;
        parser_ = makeJsonParser();
        return;
      }
      parser_ = makeCsvParser(line->text);
      if (parser_) return source_.skip();
      if (isEmpty && trimWhitespace(line->text).starts_with('[')) {
        source_.bytes().fail("not-a-dump", "this is a JSON array, and a dump has one object a line",
                             "jq -c '.[]' converts it");
      }
      isEmpty = isEmpty && (trimWhitespace(line->text).empty() || isCommentLine(line->text));
    }
    if (isEmpty && !source_.peek()) source_.bytes().fail("empty-dump", "the file is empty");
    source_.bytes().fail("not-a-dump",
                         "this is not a dump of poses: no line has the header "
                         "frame,time,node,x,y,z,xx,xy,xz,yx,yy,yz,zx,zy,zz",
                         "'orrery run --format csv' writes one; a table or a dump of fields "
                         "cannot be compared");
  }

  void readFrames(std::size_t frameCount) {
    while (moments_.size() < frameCount && !atEnd_) {
      const std::span<const Line> lines = nextLines_;
      if (lines.empty()) return finish();
      parseAndReadAhead(lines);
      for (std::size_t i = 0; i < lines.size(); ++i)
        locateErrors(lines[i], [&] { addRow(rows_[i], lines[i]); });
    }
  }

  template <typename Action>
  void locateErrors(const Line& line, const Action& action) const {
    try {
      action();
    } catch (const LineError& error) {
      throw Error(
          "bad-dump",
          (line.isTerminated ? "" : "the dump seems truncated in this line: ") + error.message,
          source_.locate(line, error.text), error.help);
    }
  }

  void parseAndReadAhead(std::span<const Line> lines) {
    if (rows_.size() < lines.size()) rows_.resize(lines.size());
    std::vector<RowPrecisions> taskPrecisions((lines.size() + linesPerTask - 1) / linesPerTask,
                                              precisions_);
    const auto work = [&](std::size_t job) {
      if (job == 0) {
        nextLines_ = source_.readBatch(format_ == DumpFormat::csv);
        return;
      }
      const std::size_t task = job - 1;
      RowPrecisions precisions = taskPrecisions[task];
      const std::size_t first = task * linesPerTask;
      for (std::size_t i = first; i < std::min(first + linesPerTask, lines.size()); ++i) {
        if (i != first && repeatsFirstFrame(lines, i)) continue;
        locateErrors(lines[i], [&] {
          rows_[i].containsRow = parser_->parse(lines[i].text, rows_[i], precisions);
        });
      }
      taskPrecisions[task] = precisions;
    };
    threadPool_.forEach(1 + taskPrecisions.size(), 10 * lines.size(), work,
                        ThreadPool::Partitioner::onDemand);
    for (const RowPrecisions& precisions : taskPrecisions) {
      precisions_.times.merge(precisions.times);
      precisions_.poses.merge(precisions.poses);
    }
  }

  /// Fills in row `i` if its line has the moment of the one before, and the first frame's text.
  bool repeatsFirstFrame(std::span<const Line> lines, std::size_t i) {
    const ParsedLine& before = rows_[i - 1];
    if (framesRead_ == 0 || !before.containsRow || before.momentSize == 0) return false;
    const Column& column = columns_[(rowCountInFrame_ + i) % columns_.size()];
    const std::string_view text = lines[i].text;
    const std::size_t size = before.momentSize;
    if (text.size() <= size || text.substr(size) != column.textAfterMoment ||
        !text.starts_with(lines[i - 1].text.substr(0, size))) {
      return false;
    }
    rows_[i] = {{before.moment, column.pose, column.writtenLabel, size}, true};
    return true;
  }

  void addRow(const ParsedLine& row, const Line& line) {
    emptyLines_ = row.containsRow ? 0 : emptyLines_ + 1;
    if (emptyLines_ > maxEmptyLines) throw LineError{line.text, "too many empty lines"};
    if (!row.containsRow) return;
    lastLine_ = line.number;
    if (rowCountInFrame_ != 0 && row.moment != moment_) {
      requireLater(row.moment, line);
      if (framesRead_ != 0) throw LineError{line.text, describeMissingRow()};
      endFrame();
    }
    if (rowCountInFrame_ == 0) {
      if (framesRead_ != 0) requireLater(row.moment, line);
      moment_ = row.moment;
      poses_.resize(getCompletePoseCount() + columns_.size());
    }
    const std::size_t index = framesRead_ == 0 ? addColumn(row, line) : findColumn(row, line);
    if (!line.isTerminated && format_ == DumpFormat::csv) unterminatedColumn_ = index;
    poses_[getCompletePoseCount() + index] = row.pose;
    if (precisions_.poses.needsPoses()) precisions_.poses.countPose(row.pose, columns_[index].pose);
    if (++rowCountInFrame_ == columns_.size() && framesRead_ != 0) endFrame();
  }

  void requireLater(Moment moment, const Line& line) const {
    const bool sameFrame = moment.frame == moment_.frame;
    if (moment.frame >= moment_.frame && moment.time >= moment_.time &&
        (!sameFrame || moment.time != moment_.time)) {
      return;
    }
    throw LineError{line.text,
                    moment == moment_
                        ? fmt::format("frame {} has more rows than the first frame", moment.frame)
                        : fmt::format("frame {} at t = {} comes after frame {} at t = {}",
                                      moment.frame, moment.time, moment_.frame, moment_.time),
                    "a dump contains each row once in each frame, sorted by time"};
  }

  std::size_t addColumn(const DumpRow& row, const Line& line) {
    std::string label = parser_->label(row.label);
    if (label.empty()) throw LineError{row.label, "this row has no label"};
    if (columns_.size() == limits::maxRows) throw LineError{row.label, "too many rows"};
    if (!columnByLabel_.emplace(label, columns_.size()).second)
      throw makeDuplicateError(label, line);
    const bool isCached = row.momentSize != 0 && cachedByteCount_ < maxCachedBytes;
    cachedByteCount_ += line.text.size();
    columns_.push_back({std::string(row.label),
                        std::string(isCached ? line.text.substr(row.momentSize) : ""), row.pose});
    labels_.push_back(std::move(label));
    poses_.emplace_back();
    return columns_.size() - 1;
  }

  std::size_t findColumn(const DumpRow& row, const Line& line) {
    std::size_t index = rowCountInFrame_;
    if (row.label != columns_[index].writtenLabel) {
      const std::string label = parser_->label(row.label);
      const auto found = columnByLabel_.find(label);
      if (found == columnByLabel_.end()) {
        throw LineError{line.text,
                        fmt::format("the first frame has no row '{}'", truncateText(label))};
      }
      index = found->second;
    }
    if (columns_[index].framesSeen++ != framesRead_) throw makeDuplicateError(labels_[index], line);
    return index;
  }

  [[nodiscard]] LineError makeDuplicateError(const std::string& label, const Line& line) const {
    return {line.text,
            fmt::format("frame {} has the row '{}' twice", moment_.frame, truncateText(label))};
  }

  [[nodiscard]] std::string describeMissingRow() const {
    std::size_t index = 0;
    while (columns_[index].framesSeen != framesRead_) ++index;
    return fmt::format("frame {} has no row '{}'", moment_.frame, truncateText(labels_[index]));
  }

  void endFrame() {
    moments_.push_back(moment_);
    ++framesRead_;
    rowCountInFrame_ = 0;
  }

  void finish() {
    atEnd_ = true;
    if (rowCountInFrame_ == 0) return;
    if (framesRead_ == 0) return endFrame();
    throw Error("bad-dump", "the dump is truncated: " + describeMissingRow(),
                {source_.bytes().name(), static_cast<std::uint32_t>(lastLine_), 1});
  }

  LineSource source_;
  std::span<const Line> nextLines_;
  ThreadPool& threadPool_;
  DumpFormat format_ = DumpFormat::csv;
  std::unique_ptr<RowParser> parser_;
  std::vector<ParsedLine> rows_;
  RowPrecisions precisions_;
  FrameRateEstimator rateEstimator_;

  std::vector<std::string> labels_;
  std::vector<Column> columns_;
  std::unordered_map<std::string, std::size_t> columnByLabel_;
  std::size_t cachedByteCount_ = 0;

  std::vector<Moment> moments_;  // Of the complete frames in `poses_`.
  std::vector<Pose> poses_;      // Those, then the frame that is being gathered.
  Moment moment_;
  std::size_t rowCountInFrame_ = 0;
  std::size_t framesRead_ = 0;
  std::size_t emptyLines_ = 0;
  std::size_t lastLine_ = 0;
  std::optional<std::size_t> unterminatedColumn_;
  bool hasReturnedBlock_ = false;
  bool atEnd_ = false;
};

}  // namespace

std::unique_ptr<DumpReader> openTextDump(ByteStream bytes, ThreadPool& threadPool) {
  return std::make_unique<TextReader>(std::move(bytes), threadPool);
}

}  // namespace orrery
