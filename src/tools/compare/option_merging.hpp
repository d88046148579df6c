// The options that a golden records, and their form on a command line.
#pragma once

#include "orrery/compare.hpp"

namespace orrery {

/// `given`, with the value from `recorded` for each option that it leaves at its default.
[[nodiscard]] CompareOptions mergeOptions(const CompareOptions& given,
                                          const CompareOptions& recorded);

/// Whether the options select the same times and play the same inputs in the same space.
[[nodiscard]] bool haveSamePlayback(const CompareOptions& a, const CompareOptions& b);

/// The arguments of `orrery diff` that stand for `options`, except for events and `scenario`.
[[nodiscard]] std::vector<std::string> formatArguments(const CompareOptions& options);

/// `formatArguments` and the number of events, as a phrase; empty for the default options.
[[nodiscard]] std::string describeOptions(const CompareOptions& options);

/// A copy without `events` and `fields`; there can be millions of events.
[[nodiscard]] Options copyWithoutEvents(const Options& options);

}  // namespace orrery
