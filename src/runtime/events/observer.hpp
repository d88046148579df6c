#pragma once

#include "orrery/timeline.hpp"
#include "scene/scene_graph.hpp"

namespace orrery {

struct ObservedEvent {
  enum class Kind : std::uint8_t {
    sent,       ///< `fieldRef` sends `value` along its ROUTEs.
    received,   ///< The input `fieldRef` accepts `value`.
    ignored,    ///< The input `fieldRef` discards `value`.
    loopBreak,  ///< `fieldRef` stores `value`, but has already sent in this cascade.
  };

  Kind kind;
  Moment moment;
  FieldRef fieldRef;
  const Value& value;
  /// The output whose event caused this one. No node if a tick or an external event did.
  FieldRef cause;
  bool isExternal;
};

/// Receives every event of a run, in order.
class EventObserver {
 public:
  virtual ~EventObserver() = default;
  virtual void observe(const ObservedEvent& event) = 0;
};

}  // namespace orrery
