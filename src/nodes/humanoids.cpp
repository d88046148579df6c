// The HAnim component (ISO/IEC 19775-1, clause 26).
#include <ranges>

#include "nodes/catalog.hpp"
#include "nodes/grouping.hpp"
#include "nodes/humanoid_motion.hpp"

namespace orrery {
namespace {

class Humanoid final : public CopyableBehaviour<Humanoid> {
 public:
  static constexpr FieldList fields{"motions motionsEnabled skeleton viewpoints skin"};

  static void addAccess(const NodeReader& reader, SceneQueries& /*queries*/, AccessSet& accessSet) {
    for (const MotionBinding& motion : MotionBinding::listAll(reader))
      motion.addAccess(reader, accessSet);
  }

  static std::vector<CurveBinding> buildCurveBindings(const NodeReader& reader) {
    std::vector<CurveBinding> bindings;
    for (const MotionBinding& motion : MotionBinding::listAll(reader))
      motion.addCurveBindings(reader, bindings);
    return bindings;
  }

  void start(Context& context) override {
    const NodeReader reader = context.getReader();
    for (const MotionBinding& motion : MotionBinding::listAll(reader)) {
      motion.subscribe(context);
      if (reader.getNodeReader(motion.getMotion()).getTimerStart() != TimerStart::played ||
          motion.isEnabled(reader))
        continue;
      auto flags = std::ranges::to<std::vector>(context.get(fields("motionsEnabled")).numbers());
      flags[motion.getIndex()] = 1;
      context.store(fields("motionsEnabled"), Value(flags));
    }
  }

  void receive(Context& context, FieldIndex field, const Value& value) override {
    guardRows(context, field, value);
    if (field == fields("motions")) guardAccessSet(context, field, value);
  }
};

}  // namespace

Definitions getHumanoidDefinitions() {
  static const std::array definitions{
      // Its `joints`, `segments` and `sites` only list nodes that are in its skeleton.
      NodeDefinition{.name = "HAnimHumanoid",
                     .fields = Humanoid::fields,
                     .poseFields = transformFields,
                     .childFields = {"skeleton viewpoints skin"},
                     .role = Role::transform,
                     .kind = NodeKind::humanoid,
                     .make = make<Humanoid>,
                     .drives = Humanoid::buildCurveBindings,
                     .accessSet = Humanoid::addAccess,
                     .guardsRows = true},
      makeTransformDefinition("HAnimJoint"),
      makeTransformDefinition("HAnimSite"),
      makeGroupDefinition("HAnimSegment"),
      makeHumanoidMotionDefinition(),
  };
  return definitions;
}

}  // namespace orrery
