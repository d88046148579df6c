// Selects the behaviours, routes and fields that the event cascade must carry.
#pragma once

#include "runtime/events/cascade.hpp"
#include "runtime/plan/dependency_closure.hpp"
#include "runtime/plan/field_bindings.hpp"

namespace orrery {

struct CascadeRequest {
  std::span<const FieldRef> inputs{};  ///< Fields that receive external events.
  std::span<const FieldRef> fields{};  ///< Fields that the caller reads.
  bool observesAllEvents = false;      ///< An EventObserver is attached.
};

/// Call after all pose fields are bound. `closure` is that of the whole request. The result refers
/// to curves that `bindings` owns.
[[nodiscard]] CascadeConfig planCascade(FieldBindingTable& bindings,
                                        const DependencyClosure& closure,
                                        const CascadeRequest& request);

}  // namespace orrery
