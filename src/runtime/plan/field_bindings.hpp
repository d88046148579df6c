// The sources of the values of pose fields.
#pragma once

#include <deque>

#include "runtime/plan/timer_starts.hpp"

namespace orrery {

struct FieldBinding {
  enum class Kind : std::uint8_t {
    constant,  ///< No event arrives at the field.
    lifted,    ///< A function of one timer's fraction, through stateless interpolators.
    recorded,  ///< The cascade carries the field, and its value is recorded in each frame.
  };

  Kind kind = Kind::constant;
  std::uint32_t clock = invalidIndex;  ///< Index of `FieldBindingTable::getClocks`.
  std::uint32_t curveCount = 0;
  std::array<const Curve*, CurveChain::maxLength> curves{};  ///< In reverse order of evaluation.
};

class FieldBindingTable {
 public:
  /// If `allowsLifting` is false, every field that receives events is recorded.
  FieldBindingTable(const DependencyGraph& dependencies, FieldSource& fields,
                    const TimerStartTable& timerStarts, bool allowsLifting)
      : dependencies_(&dependencies),
        fields_(&fields),
        timerStarts_(&timerStarts),
        allowsLifting_(allowsLifting) {}

  /// Also registers the timer or the recorded field that the binding requires of the cascade.
  [[nodiscard]] FieldBinding bind(FieldRef fieldRef);
  void record(FieldRef fieldRef) { recordedFields_.push_back(fieldRef); }

  /// The interpolators and the timer that determine the behaviour output `output`. Returns nullopt
  /// if it depends on anything else, or if lifting is not allowed.
  [[nodiscard]] std::optional<CurveChain> findCurveChain(FieldRef output);
  /// Whether no event reaches the behaviour's fields from `firstField` on, or a field that it
  /// reads.
  [[nodiscard]] bool hasConstantInputs(NodeId node, FieldIndex firstField) const;

  [[nodiscard]] const TimerStartTable& getTimerStarts() const { return *timerStarts_; }
  /// The timers of the lifted bindings.
  [[nodiscard]] const std::vector<NodeId>& getClocks() const { return clocks_; }
  [[nodiscard]] const std::vector<FieldRef>& getRecordedFields() const { return recordedFields_; }

 private:
  struct InterpolatorChain {
    NodeId timer = invalidNode;
    std::uint32_t length = 0;
    std::array<NodeId, CurveChain::maxLength> interpolators{};
  };

  [[nodiscard]] bool isWrittenDirectly(FieldRef fieldRef) const;
  [[nodiscard]] std::optional<InterpolatorChain> findInterpolatorChain(FieldRef output) const;
  [[nodiscard]] bool isDormant(FieldRef output) const;
  [[nodiscard]] EventOrigin findActiveOrigin(FieldRef fieldRef) const;
  [[nodiscard]] NodeId findSoleWriter(FieldRef fieldRef) const;
  [[nodiscard]] std::uint32_t getClockIndex(NodeId timer);
  [[nodiscard]] NodeId findCanonicalInstance(NodeId node);
  [[nodiscard]] const Curve& getCurve(NodeId interpolator);
  [[nodiscard]] std::optional<FieldBinding> liftDirectWrite(FieldRef fieldRef);

  const DependencyGraph* dependencies_;
  FieldSource* fields_;
  const TimerStartTable* timerStarts_;
  bool allowsLifting_;
  /// For a timer, its index in `clocks_`; for an interpolator, its index in `curves_`.
  LargeVector<std::uint32_t> indexByNode_;
  std::unordered_map<const NodeSyntax*, NodeId> canonicalInstances_;
  std::vector<NodeId> clocks_;
  /// Stores the segments in the order in which blocks read them.
  std::pmr::monotonic_buffer_resource curveMemory_{getLargeMemoryResource()};
  std::pmr::deque<Curve> curves_{&curveMemory_};
  /// By writer; nullopt if events can change what it writes.
  std::unordered_map<NodeId, std::optional<std::vector<CurveBinding>>> curveBindings_;
  std::vector<FieldRef> recordedFields_;
};

}  // namespace orrery
