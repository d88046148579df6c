// The Followers component (ISO/IEC 19775-1, clause 39).
#include <algorithm>
#include <memory>
#include <utility>

#include "base/large_memory.hpp"
#include "nodes/catalog.hpp"
#include "nodes/follower_filters.hpp"

namespace orrery {
namespace {

// A damper's first fields are those of a chaser.
static_assert(chaserFields("set_destination") == followerInput);
static_assert(chaserFields("value_changed") == followerOutput);

/// The state machine of one follower. `Output` has `sendValue<ValueType>(state)` and
/// `sendActive(bool)`.
template <class Filter>
class FollowerState {
 public:
  using ValueType = Filter::Type;
  using State = Filter::State;
  using Cache = Filter::Cache;

  FollowerState(const NodeReader& reader, std::pmr::memory_resource& memory)
      : destination_(ValueType::fromValue(reader.get(chaserFields("initialDestination")))),
        filter_(reader, memory),
        initialValue_(ValueType::fromValue(reader.get(chaserFields("initialValue")))) {}

  [[nodiscard]] bool isActive() const { return isActive_; }
  [[nodiscard]] Filter& getFilter() { return filter_; }

  template <class Output>
  void start(double time, Cache& cache, Output output) {
    setValue(initialValue_, time, cache, output);
  }

  template <class Output>
  void setValue(const State& state, double time, Cache& cache, Output output) {
    if (!ValueType::isFarther(state, destination_, 0)) return finishTransition(output);
    filter_.reset(state);
    lastTickTime_ = time;
    output.template sendValue<ValueType>(state);
    beginTransition(time, cache, output);
  }

  template <class Output>
  void setDestination(const State& destination, double time, Cache& cache, Output output) {
    destination_ = destination;
    beginTransition(time, cache, output);
  }

  template <class Output>
  void tick(const TickTime& now, Cache& cache, Output output) {
    if (!isActive_) return;
    const double elapsed = now.time - std::exchange(lastTickTime_, now.time);
    if (elapsed <= 0) return;
    const std::optional<State> state = filter_.advance(now, elapsed, cache);
    if (!state) return finishTransition(output);
    output.template sendValue<ValueType>(*state);
  }

 private:
  template <class Output>
  void beginTransition(double time, Cache& cache, Output output) {
    if (filter_.isImmediate()) return finishTransition(output);
    filter_.setDestination(destination_, time, cache);
    if (std::exchange(isActive_, true)) return;
    lastTickTime_ = time;
    output.sendActive(true);
  }

  template <class Output>
  void finishTransition(Output output) {
    filter_.reset(destination_);
    output.template sendValue<ValueType>(destination_);
    if (std::exchange(isActive_, false)) output.sendActive(false);
  }

  bool isActive_ = false;
  double lastTickTime_ = 0;
  State destination_;
  Filter filter_;
  State initialValue_;
};

/// Sends events from a follower's own fields.
struct FollowerFieldOutput {
  Context* context;

  template <class ValueType>
  void sendValue(const ValueType::State& state) const {
    context->sendEventValue(followerOutput, ValueType::toEventValue(state));
  }
  void sendActive(bool isActive) const { context->send(chaserFields("isActive"), Value(isActive)); }
};

/// Stores a follower's value in the target of its chain, from which the cascade carries no route.
struct FollowerSlotOutput {
  EventValue* target;

  template <class ValueType>
  void sendValue(const ValueType::State& state) const {
    // Assigning from a temporary would stall on store-to-load forwarding.
    std::destroy_at(target);
    new (target) EventValue(ValueType::toEventValue(state));
  }
  void sendActive(bool /*isActive*/) const {}
};

template <class Filter>
class Follower final : public CopyableBehaviour<Follower<Filter>> {
 public:
  explicit Follower(const NodeReader& reader) : state_(reader, *std::pmr::get_default_resource()) {}

  void start(Context& context) override {
    state_.start(context.getTickTime().time, cache_, FollowerFieldOutput{&context});
    if (state_.isActive()) context.scheduleNextFrame();
  }

  void receive(Context& context, FieldIndex field, const Value& value) override {
    const FollowerFieldOutput output{&context};
    if (field == followerInput) {
      state_.setDestination(Filter::Type::fromValue(value), context.getTickTime().time, cache_,
                            output);
    } else if (field == chaserFields("set_value")) {
      state_.setValue(Filter::Type::fromValue(value), context.getTickTime().time, cache_, output);
    } else {
      state_.getFilter().setParameter(field, value.number());
    }
    if (state_.isActive()) context.scheduleNextFrame();
  }

  void tick(Context& context) override {
    state_.tick(context.getTickTime(), cache_, FollowerFieldOutput{&context});
    if (state_.isActive()) context.scheduleNextFrame();
  }

 private:
  Filter::Cache cache_;
  FollowerState<Filter> state_;
};

/// Runs the chains of one timer in two loops per frame, without the event queue.
template <class Filter>
class FollowerArray final : public CopyableBehaviour<FollowerArray<Filter>> {
 public:
  FollowerArray(const NodeReader& reader, std::span<const FollowerChain> chains)
      : chains_(chains), destinations_(chains.size()) {
    states_.reserve(chains.size());
    for (const FollowerChain& chain : chains)
      states_.emplace_back(reader.getNodeReader(chain.follower), *memory_);
  }

  void start(Context& context) override {
    for (const FollowerChain& chain : chains_)
      targetSlots_.push_back(context.findSlot(chain.target));
    const double time = context.getTickTime().time;
    updateAll(context, [&](std::size_t index, FollowerSlotOutput output) {
      states_[index].start(time, cache_, output);
    });
  }

  void receive(Context& context, FieldIndex /*field*/, const Value& value) override {
    const double time = context.getTickTime().time;
    const double fraction = value.number();
    // A separate loop, so that consecutive samples overlap in the processor's pipeline.
    for (std::size_t index = 0; index < chains_.size(); ++index) {
      const CurveChain& chain = chains_[index].input;
      double input = fraction;
      for (std::size_t curve = chain.length; curve-- > 1;)
        input = chain.curves[curve]->sample(input)[0];
      new (&destinations_[index])
          Curve::Sample(chain.length == 0 ? Curve::Sample{input} : chain.curves[0]->sample(input));
    }
    updateAll(context, [&](std::size_t index, FollowerSlotOutput output) {
      states_[index].setDestination(Filter::Type::fromSample(destinations_[index]), time, cache_,
                                    output);
    });
  }

  void tick(Context& context) override {
    constexpr std::size_t prefetchDistance = 8;
    const TickTime now = context.getTickTime();
    updateAll(context, [&](std::size_t index, FollowerSlotOutput output) {
      states_[std::min(index + prefetchDistance, chains_.size() - 1)].getFilter().prefetch();
      states_[index].tick(now, cache_, output);
    });
  }

 private:
  template <class Update>
  void updateAll(Context& context, Update update) {
    const std::span<EventValue> slotValues = context.modifySlotValues();
    bool isAnyActive = false;
    for (std::size_t index = 0; index < chains_.size(); ++index) {
      update(index, FollowerSlotOutput{&slotValues[targetSlots_[index]]});
      isAnyActive |= states_[index].isActive();
    }
    if (isAnyActive) context.scheduleNextFrame();
  }

  /// On huge pages, since each chaser would otherwise miss the TLB. Copies of `states_` use the
  /// heap.
  std::shared_ptr<std::pmr::memory_resource> memory_ =
      std::make_shared<std::pmr::monotonic_buffer_resource>(getLargeMemoryResource());
  std::span<const FollowerChain> chains_;
  std::vector<Curve::Sample> destinations_;
  std::vector<std::uint32_t> targetSlots_;
  std::vector<FollowerState<Filter>> states_;
  Filter::Cache cache_;
};

template <class Filter>
std::unique_ptr<Behaviour> makeFollowerArray(const NodeReader& reader,
                                             std::span<const FollowerChain> chains) {
  return std::make_unique<FollowerArray<Filter>>(reader, chains);
}

/// A follower whose initialDestination differs from its initialValue is active from frame 0.
template <class Filter>
Activity computeFollowerActivity(const NodeReader& reader, double /*epoch*/, TimerStart /*start*/) {
  const bool startsActive =
      reader.get(chaserFields("initialValue")) != reader.get(chaserFields("initialDestination"));
  return {startsActive ? std::optional(0.0) : std::nullopt, Filter::computeSettlingTime(reader)};
}

template <class Filter>
constexpr NodeDefinition makeFollowerDefinition(std::string_view name) {
  NodeDefinition definition{.name = name,
                            .fields = Filter::fields,
                            .phase = Phase::follow,
                            .kind = NodeKind::follower,
                            .make = make<Follower<Filter>>,
                            .activity = computeFollowerActivity<Filter>};
  // No curve produces a list.
  if constexpr (std::is_trivially_copyable_v<typename Filter::State>) {
    definition.makeArray = makeFollowerArray<Filter>;
  }
  return definition;
}

}  // namespace

Definitions getFollowerDefinitions() {
  static constexpr std::array definitions{
      makeFollowerDefinition<ChaserFilter<FollowedVector<1>>>("ScalarChaser"),
      makeFollowerDefinition<ChaserFilter<FollowedVector<2>>>("PositionChaser2D"),
      makeFollowerDefinition<ChaserFilter<FollowedVector<3>>>("PositionChaser"),
      makeFollowerDefinition<ChaserFilter<FollowedRotation>>("OrientationChaser"),
      makeFollowerDefinition<ChaserFilter<FollowedColor>>("ColorChaser"),
      makeFollowerDefinition<ChaserFilter<FollowedList<2>>>("TexCoordChaser2D"),
      makeFollowerDefinition<ChaserFilter<FollowedList<3>>>("CoordinateChaser"),
      makeFollowerDefinition<DamperFilter<FollowedVector<1>>>("ScalarDamper"),
      makeFollowerDefinition<DamperFilter<FollowedVector<2>>>("PositionDamper2D"),
      makeFollowerDefinition<DamperFilter<FollowedVector<3>>>("PositionDamper"),
      makeFollowerDefinition<DamperFilter<FollowedRotation>>("OrientationDamper"),
      makeFollowerDefinition<DamperFilter<FollowedColor>>("ColorDamper"),
      makeFollowerDefinition<DamperFilter<FollowedList<2>>>("TexCoordDamper2D"),
      makeFollowerDefinition<DamperFilter<FollowedList<3>>>("CoordinateDamper"),
  };
  return definitions;
}

}  // namespace orrery
