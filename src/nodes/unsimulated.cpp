// Nodes whose inputOutput fields a browser would change, by means that orrery does not simulate.
// An outputOnly field that no behaviour lists needs no entry: it is unsupported by default.
#include "nodes/catalog.hpp"

namespace orrery {
namespace {

constexpr NodeDefinition makeUnsimulatedDefinition(std::string_view name, std::string_view cause) {
  return {.name = name, .unsimulated = cause};
}

constexpr std::string_view physics = "rigid body physics";
constexpr std::string_view picking = "picking";
constexpr std::string_view network = "traffic from a network";

constexpr std::array unsimulatedDefinitions{
    makeUnsimulatedDefinition("BallJoint", physics),
    makeUnsimulatedDefinition("CollidableOffset", physics),
    makeUnsimulatedDefinition("CollidableShape", physics),
    makeUnsimulatedDefinition("CollisionSensor", physics),
    makeUnsimulatedDefinition("Contact", physics),
    makeUnsimulatedDefinition("DoubleAxisHingeJoint", physics),
    makeUnsimulatedDefinition("MotorJoint", physics),
    makeUnsimulatedDefinition("RigidBody", physics),
    makeUnsimulatedDefinition("SingleAxisHingeJoint", physics),
    makeUnsimulatedDefinition("SliderJoint", physics),
    makeUnsimulatedDefinition("UniversalJoint", physics),
    makeUnsimulatedDefinition("LinePickSensor", picking),
    makeUnsimulatedDefinition("PointPickSensor", picking),
    makeUnsimulatedDefinition("PrimitivePickSensor", picking),
    makeUnsimulatedDefinition("VolumePickSensor", picking),
    makeUnsimulatedDefinition("DISEntityManager", network),
    makeUnsimulatedDefinition("ReceiverPdu", network),
    makeUnsimulatedDefinition("SignalPdu", network),
    makeUnsimulatedDefinition("TransmitterPdu", network),
};

}  // namespace

Definitions getUnsimulatedDefinitions() { return unsimulatedDefinitions; }

}  // namespace orrery
