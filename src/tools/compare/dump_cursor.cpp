#include "tools/compare/dump_cursor.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>

#include "base/number_format.hpp"
#include "tools/dump/columns.hpp"

namespace orrery {

bool isSameTime(double a, double b) { return std::abs(a - b) <= 1e-14 * std::max(a, b); }

DumpCursor::DumpCursor(DumpReader& dump, std::string name, Frames frames)
    : dump_(dump), name_(std::move(name)), frames_(std::move(frames)) {
  for (double& time : frames_.at) time = dump.getRate().at(time).time;
  std::sort(frames_.at.begin(), frames_.at.end());
  frames_.at.erase(std::unique(frames_.at.begin(), frames_.at.end()), frames_.at.end());
  isFound_.resize(frames_.at.size());
}

bool DumpCursor::isRequested(Moment moment) {
  const auto isBefore = [](double a, double b) { return a < b && !isSameTime(a, b); };
  if (!frames_.at.empty()) {
    const auto requested =
        std::lower_bound(frames_.at.begin(), frames_.at.end(), moment.time, isBefore);
    if (requested == frames_.at.end() || !isSameTime(*requested, moment.time)) return false;
    isFound_[requested - frames_.at.begin()] = true;
  }
  return !isBefore(moment.time, frames_.start) &&
         (!frames_.count || moment.frame < *frames_.count) &&
         (!frames_.duration || !isBefore(*frames_.duration, moment.time));
}

Block DumpCursor::peek() {
  for (;; ++nextIndex_) {
    if (nextIndex_ >= block_.moments.size()) {
      block_ = dump_.next();
      nextIndex_ = 0;
      if (block_.moments.empty()) break;
      lastMoment_ = block_.moments.back();
    }
    std::size_t end = nextIndex_;
    while (end < block_.moments.size() && isRequested(block_.moments[end])) ++end;
    if (end == nextIndex_) continue;
    hasRequestedFrame_ = true;
    return block_.sliceMoments(nextIndex_, end - nextIndex_);
  }
  requireAllTimes();
  return block_;
}

void DumpCursor::requireAllTimes() const {
  for (std::size_t i = 0; i < isFound_.size(); ++i) {
    if (!isFound_[i])
      fail("missing-time", fmt::format("the dump has no rows at t = {}", frames_.at[i]));
  }
  const std::int64_t lastRequestedFrame = frames_.count ? *frames_.count - 1
                                          : frames_.duration
                                              ? dump_.getRate().at(*frames_.duration).frame
                                              : 0;
  if (lastMoment_.frame < lastRequestedFrame) {
    fail("missing-time",
         fmt::format("the dump is truncated: it ends at frame {} (t = {}), before frame {}",
                     lastMoment_.frame, lastMoment_.time, lastRequestedFrame));
  }
  if (!hasRequestedFrame_) fail("nothing-compared", "the dump has none of the requested times");
}

void DumpCursor::requireCompleteLastNumber(const Block& block, std::size_t column,
                                           const Pose& expected) const {
  if (dump_.getUnterminatedColumn() != column || block.moments.back() != lastMoment_) return;
  const double written = block.pose(block.moments.size() - 1, column)[poseIndexByColumn.back()];
  const double expectedNumber = expected[poseIndexByColumn.back()];
  if (std::abs(written - expectedNumber) > dump_.getPrecision().getMaxError(written) &&
      formatNumber(std::abs(expectedNumber)).starts_with(formatNumber(std::abs(written)))) {
    fail("bad-dump", "the dump is truncated in its last number",
         "if it is complete, add a line ending");
  }
}

void DumpCursor::fail(std::string code, std::string message, std::string help) const {
  throw Error(std::move(code), std::move(message), {.file = name_}, std::move(help));
}

}  // namespace orrery
