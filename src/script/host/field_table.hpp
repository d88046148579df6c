// The fields that a Script has accessed, its own and other nodes', and its pending changes to them.
#pragma once

#include <map>
#include <string>
#include <vector>

#include "script/host/run_state.hpp"

namespace orrery::script {

class ScriptInstance;

/// A slot is an index into the table. The Script's declared fields come first, in their order.
class FieldTable {
 public:
  FieldTable(ScriptInstance& script, RunState& run);

  [[nodiscard]] std::uint32_t openSlot(NodeField nodeField);
  [[nodiscard]] std::size_t getSlotCount() const { return slots_.size(); }
  [[nodiscard]] FieldType getType(std::uint32_t slot) const { return slots_[slot].type; }

  void beginCall() { ++callNumber_; }
  /// Reads the field from the scene, once in a call. Returns whether its value has changed.
  bool refresh(std::uint32_t slot);
  [[nodiscard]] const Value& getValue(std::uint32_t slot) const { return slots_[slot].value; }
  void setValue(std::uint32_t slot, Value value);
  /// Fixes the slot's position in the order of events, before its value is known.
  void markChanged(std::uint32_t slot);
  /// The Script's own field was assigned as a property of its node, which sends it an event.
  void markAddressed(std::uint32_t slot) { slots_[slot].isAddressed = true; }

  /// Sends each changed field once, in order of first change.
  void sendChanges();
  void discardChanges();

 private:
  enum class Kind : std::uint8_t { own, other, detached, rootNodes };

  struct Slot {
    Slot(const Field& declaration, NodeField target, Kind targetKind)
        : field(&declaration),
          nodeField(target),
          type(declaration.type),
          access(declaration.access),
          kind(targetKind) {}

    Value value;
    const Field* field;
    NodeField nodeField;
    std::uint64_t readInCall = 0;
    /// For another node's field: its slot in the cascade if the Script may read or write it.
    std::uint32_t readSlot = invalidIndex;
    std::uint32_t writeSlot = invalidIndex;
    FieldType type;  ///< With `access`, copied from `field` to save a cache miss.
    Access access;
    Kind kind;
    bool isChanged = false;
    bool isAddressed = false;
  };

  [[nodiscard]] std::string describeField(const Slot& slot) const;
  [[nodiscard]] Value readFromScene(const Slot& slot);
  /// Returns false if the change must be sent as an event.
  bool initializeField(const Slot& slot);
  void sendChange(Slot& slot);
  void sendToOtherNode(const Slot& slot);
  void trackHierarchy(const Slot& slot);
  void reportNonFiniteValue(const Slot& slot);

  ScriptInstance* script_;
  RunState* run_;
  std::uint64_t callNumber_ = 0;
  std::vector<Slot> slots_;
  std::map<NodeField, std::uint32_t> otherSlots_;
};

}  // namespace orrery::script
