// The columns of a text dump.
#pragma once

#include <array>
#include <string_view>

namespace orrery {

inline constexpr std::array<std::string_view, 15> dumpColumns = {
    "frame", "time", "node", "x", "y", "z", "xx", "xy", "xz", "yx", "yy", "yz", "zx", "zy", "zz"};
inline constexpr std::size_t frameColumn = 0;
inline constexpr std::size_t timeColumn = 1;
inline constexpr std::size_t nodeColumn = 2;
inline constexpr std::size_t firstPoseColumn = 3;
/// The index in a Pose of each column from "x" on.
inline constexpr std::array<std::size_t, 12> poseIndexByColumn = {3, 7, 11, 0, 4, 8,
                                                                  1, 5, 9,  2, 6, 10};

}  // namespace orrery
