// Input limits, which docs/limits.md documents.
#pragma once

#include <cstddef>
#include <cstdint>

namespace orrery::limits {

inline constexpr std::size_t maxFileBytes = std::size_t{2} << 30U;
/// A gzipped file may inflate to this much, or to `maxInflationRatio` times its size if that is
/// more.
inline constexpr std::size_t maxInflatedBytes = std::size_t{128} << 20U;
inline constexpr std::size_t maxInflationRatio = 100;
/// Nodes and ROUTEs, once PROTOs and Inlines are expanded.
inline constexpr std::size_t maxNodes = 30'000'000;
/// Rows, and instances of any other node that is enumerated per path.
inline constexpr std::size_t maxRows = 10'000'000;
/// Nesting depth of PROTOs and Inlines.
inline constexpr std::size_t maxScopeDepth = 200;
inline constexpr std::size_t maxFieldsPerNode = 60'000;
/// Nesting depth of HTML elements, as in browsers.
inline constexpr std::size_t maxHtmlDepth = 512;
/// Markup that needs the HTML5 parser, and separately the JavaScript, of one page.
inline constexpr std::size_t maxHtmlBytes = std::size_t{32} << 20U;
inline constexpr std::size_t maxHtmlParserBytes = std::size_t{768} << 20U;
/// Nesting depth of X3D JSON nodes and statements.
inline constexpr std::size_t maxJsonDepth = 1000;

inline constexpr double minFps = 1e-9;
inline constexpr double maxFps = 1e6;
/// Beyond this, a double no longer resolves milliseconds.
inline constexpr double maxEpoch = 1e12;
inline constexpr std::int64_t maxFrame = 1'000'000'000'000;
inline constexpr std::int64_t maxFramesPerRun = 1'000'000'000;

}  // namespace orrery::limits
