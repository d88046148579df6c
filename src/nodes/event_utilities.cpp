// The Event Utilities component (ISO/IEC 19775-1, clause 30).
#include "nodes/catalog.hpp"
#include "nodes/keyframes.hpp"

namespace orrery {
namespace {

class BooleanFilter final : public CopyableBehaviour<BooleanFilter> {
 public:
  static constexpr FieldList fields{"set_boolean inputTrue inputFalse inputNegate"};

  void receive(Context& context, FieldIndex /*field*/, const Value& value) override {
    context.send(value.boolean() ? fields("inputTrue") : fields("inputFalse"), value);
    context.send(fields("inputNegate"), Value(!value.boolean()));
  }
};

class BooleanToggle final : public CopyableBehaviour<BooleanToggle> {
 public:
  static constexpr FieldList fields{"set_boolean toggle"};

  void receive(Context& context, FieldIndex field, const Value& value) override {
    if (field != fields("set_boolean") || !value.boolean()) return;
    context.send(fields("toggle"), Value(!context.get(fields("toggle")).boolean()));
  }
};

class BooleanTrigger final : public CopyableBehaviour<BooleanTrigger> {
 public:
  static constexpr FieldList fields{"set_triggerTime triggerTrue"};

  void receive(Context& context, FieldIndex /*field*/, const Value& /*value*/) override {
    context.send(fields("triggerTrue"), Value(true));
  }
};

class IntegerTrigger final : public CopyableBehaviour<IntegerTrigger> {
 public:
  static constexpr FieldList fields{"set_boolean integerKey triggerValue"};

  explicit IntegerTrigger(const NodeReader& reader) : firesOnFalse_(reader.getVersion() < 4) {}

  void receive(Context& context, FieldIndex field, const Value& value) override {
    if (field != fields("set_boolean") || !(value.boolean() || firesOnFalse_)) return;
    context.send(fields("triggerValue"), context.get(fields("integerKey")));
  }

 private:
  bool firesOnFalse_;
};

class TimeTrigger final : public CopyableBehaviour<TimeTrigger> {
 public:
  static constexpr FieldList fields{"set_boolean triggerTime"};

  void receive(Context& context, FieldIndex /*field*/, const Value& /*value*/) override {
    context.send(fields("triggerTime"), Value(context.getTickTime().getX3dTime()));
  }
};

class Sequencer final : public CopyableBehaviour<Sequencer> {
 public:
  static constexpr FieldList fields{"set_fraction value_changed key keyValue next previous"};

  explicit Sequencer(const NodeReader& reader) {
    if (!reader.canChange(fields("key")) && !reader.canChange(fields("keyValue"))) readKeys(reader);
  }

  void receive(Context& context, FieldIndex field, const Value& value) override {
    if (field == fields("key") || field == fields("keyValue")) {
      frames_.reset();
      index_.reset();
      return;
    }
    if (!frames_) readKeys(context.getReader());
    if (frames_->empty()) return;
    const std::size_t count = frames_->getKeys().size();
    if (field == fields("set_fraction")) {
      if (const std::size_t index = findKeyIndex(value.number()); index != index_)
        sendKeyValue(context, index);
    } else if (value.boolean() && field == fields("next")) {
      sendKeyValue(context, (index_.value_or(count - 1) + 1) % count);
    } else if (value.boolean()) {
      sendKeyValue(context, (index_.value_or(0) + count - 1) % count);
    }
  }

 private:
  void readKeys(const NodeReader& reader) {
    frames_.emplace(reader, fields("key"), fields("keyValue"));
  }

  [[nodiscard]] std::size_t findKeyIndex(double fraction) const {
    const std::span<const double> keys = frames_->getKeys();
    return findKeys(keys, snapToKey(keys, fraction)).from;
  }

  void sendKeyValue(Context& context, std::size_t index) {
    index_ = index;
    context.send(fields("value_changed"), Value(frames_->getValues()[index]));
  }

  std::optional<Keyframes> frames_;
  std::optional<std::size_t> index_;
};

template <class Utility>
constexpr NodeDefinition makeUtilityDefinition(std::string_view name) {
  constexpr bool readsFields =
      std::is_same_v<Utility, BooleanToggle> || std::is_same_v<Utility, IntegerTrigger>;
  return {.name = name,
          .fields = Utility::fields,
          .kind = std::is_same_v<Utility, Sequencer> ? NodeKind::sequencer : NodeKind::eventUtility,
          .make = make<Utility>,
          .selfModifiedField = std::is_same_v<Utility, BooleanToggle>
                                   ? BooleanToggle::fields("toggle")
                                   : invalidField,
          .keepsOwnFields = !readsFields};
}

}  // namespace

Definitions getEventUtilityDefinitions() {
  static constexpr std::array definitions{
      makeUtilityDefinition<BooleanFilter>("BooleanFilter"),
      makeUtilityDefinition<BooleanToggle>("BooleanToggle"),
      makeUtilityDefinition<BooleanTrigger>("BooleanTrigger"),
      makeUtilityDefinition<IntegerTrigger>("IntegerTrigger"),
      makeUtilityDefinition<TimeTrigger>("TimeTrigger"),
      makeUtilityDefinition<Sequencer>("BooleanSequencer"),
      makeUtilityDefinition<Sequencer>("IntegerSequencer"),
  };
  return definitions;
}

}  // namespace orrery
