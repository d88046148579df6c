// The frames of a dump that a comparison requests.
#pragma once

#include "tools/dump/dump_reader.hpp"

namespace orrery {

/// Whether two times differ only by rounding in the last digits.
[[nodiscard]] bool isSameTime(double a, double b);

class DumpCursor {
 public:
  /// `name` is for diagnostics.
  DumpCursor(DumpReader& dump, std::string name, Frames frames);

  /// The next requested frames, as many as have been read. Empty at the end, where it throws if the
  /// dump lacks a requested time.
  [[nodiscard]] Block peek();
  void skip(std::size_t frameCount) { nextIndex_ += frameCount; }

  /// Throws if the last number of `block` is only a prefix of the corresponding one in `expected`.
  void requireCompleteLastNumber(const Block& block, std::size_t column,
                                 const Pose& expected) const;

 private:
  [[nodiscard]] bool isRequested(Moment moment);
  void requireAllTimes() const;
  [[noreturn]] void fail(std::string code, std::string message, std::string help = {}) const;

  DumpReader& dump_;
  std::string name_;
  Frames frames_;
  std::vector<bool> isFound_;  // For each of `frames_.at`.
  Block block_;
  std::size_t nextIndex_ = 0;
  Moment lastMoment_;
  bool hasRequestedFrame_ = false;
};

}  // namespace orrery
