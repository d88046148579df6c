// Construction of Blocks and bulk access to their storage, for orrery's own modules.
#pragma once

#include <cstdint>
#include <span>

#include "orrery/block.hpp"

namespace orrery {

struct BlockAccess {
  /// Set in the slot of a constant column.
  static constexpr std::uint32_t constantBit = Block::constantBit;

  /// A slot is an index into `constantPoses` if it has `constantBit`, and otherwise into one frame
  /// of `movingPoses`. Moving slots ascend from 0. `movingPoses` is in frame-major order.
  [[nodiscard]] static Block makeBlock(std::span<const Moment> moments,
                                       std::span<const std::uint32_t> slots,
                                       std::span<const Pose> constantPoses,
                                       std::span<const Pose> movingPoses,
                                       std::size_t movingColumnCount) {
    Block block;
    block.moments = moments;
    block.slots_ = slots;
    block.constantPoses_ = constantPoses;
    block.movingPoses_ = movingPoses;
    block.movingColumnCount_ = movingColumnCount;
    return block;
  }

  /// `values` contains `fieldCount` values for each moment.
  static void setFields(Block& block, std::span<const Value> values, std::size_t fieldCount) {
    block.fieldValues_ = values;
    block.fieldCount_ = fieldCount;
  }

  [[nodiscard]] static std::span<const std::uint32_t> getSlots(const Block& block) {
    return block.slots_;
  }
  [[nodiscard]] static std::size_t getMovingColumnCount(const Block& block) {
    return block.movingColumnCount_;
  }
  /// The poses of the columns that are not constant, in frame-major order.
  [[nodiscard]] static std::span<const Pose> getMovingPoses(const Block& block) {
    return block.movingPoses_.first(block.moments.size() * block.movingColumnCount_);
  }
};

}  // namespace orrery
