// Shared by all interpolators.
#pragma once

#include <memory>

#include "nodes/grouping.hpp"

namespace orrery {

/// The behaviour fields of the interpolators that X3DOM and Castle Game Engine extend.
inline constexpr FieldList dialectFields{
    "set_fraction value_changed key keyValue interpolation duration"};
inline constexpr FieldList orientationFields{
    "set_fraction value_changed key keyValue interpolation duration keyValueQuaternions"};

[[nodiscard]] inline bool hasDialectFields(const NodeType& type) {
  return type.definition != nullptr &&
         type.definition->fields.names.starts_with(dialectFields.names);
}

/// Evaluates each fraction with a Sampler, which is constructed from a NodeReader and defines:
///
///   void send(Context&, const Value& fraction) const;
///   bool isStale(Context&) const;  // Only if it also depends on other nodes.
template <class Sampler>
class Interpolator final : public CopyableBehaviour<Interpolator<Sampler>> {
 public:
  /// Keys that events will replace may be placeholders, so they are validated on first use.
  explicit Interpolator(const NodeReader& reader) {
    for (FieldIndex field = valueOutput + 1; field < reader.getType().behaviourFields; ++field) {
      if (reader.canChange(field)) return;
    }
    sampler_.emplace(reader);
  }

  void receive(Context& context, FieldIndex field, const Value& value) override {
    // `key` and `keyValue` change in separate events, so they are read at the next fraction.
    if (field != fractionInput || isStale(context)) sampler_.reset();
    if (field != fractionInput) return guardAccessSet(context, field, value);
    if (!sampler_) sampler_.emplace(context.getReader());
    sampler_->send(context, value);
  }

 private:
  [[nodiscard]] bool isStale([[maybe_unused]] Context& context) const {
    if constexpr (requires { sampler_->isStale(context); }) {
      return sampler_ && sampler_->isStale(context);
    }
    return false;
  }

  std::optional<Sampler> sampler_;
};

/// Samples `NodeDefinition::curve`, so that its output is bit-identical to a lifted chain's.
class CurveSampler {
 public:
  explicit CurveSampler(const NodeReader& reader)
      : curve_(std::make_shared<const Curve>(reader.getType().definition->curve(reader))) {}

  void send(Context& context, const Value& fraction) const {
    if (curve_->kind() == Curve::Kind::empty) return;
    context.sendEventValue(valueOutput, EventValue::fromCurve(*curve_, fraction.number()));
  }

 private:
  /// Shared, because a sample between frames copies the cascade.
  std::shared_ptr<const Curve> curve_;
};

template <class Sampler = CurveSampler>
constexpr NodeDefinition makeInterpolatorDefinition(std::string_view name, FieldList fields,
                                                    Curve (*curve)(const NodeReader&) = nullptr,
                                                    std::string_view extraFields = {}) {
  return {.name = name,
          .fields = fields,
          .extraFields = extraFields,
          .kind = NodeKind::interpolator,
          .make = make<Interpolator<Sampler>>,
          .curve = curve,
          .echoedFields = invalidField,
          .keepsOwnFields = true};
}

}  // namespace orrery
