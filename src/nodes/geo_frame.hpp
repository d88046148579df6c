// Converts a geospatial node's coordinates to its parent's space.
#pragma once

#include "math/geodesy.hpp"
#include "runtime/events/node_definition.hpp"

namespace orrery {

/// The spatial reference frame that a node's `geoSystem` and `geoOrigin` define.
class GeoFrame {
 public:
  /// Reports an invalid or unsupported geoSystem.
  explicit GeoFrame(const NodeReader& reader);
  static void addAccess(const NodeReader& reader, SceneQueries& queries, AccessSet& accessSet);

  /// Whether the GeoOrigin has changed since construction.
  [[nodiscard]] bool isStale(const Context& context) const;
  [[nodiscard]] const GeoSystem& getSystem() const { return system_; }
  /// Reports a latitude outside ±90 degrees, and clamps it.
  [[nodiscard]] glm::dvec3 validateCoordinates(const NodeReader& reader, FieldIndex field,
                                               glm::dvec3 coordinates) const;

  [[nodiscard]] glm::dvec3 fromGeocentric(const glm::dvec3& point) const;
  [[nodiscard]] glm::dvec3 computeCoordinates(const glm::dvec3& point) const;
  /// The local frame at the coordinates in `field`, with +X east, +Y up and -Z north.
  [[nodiscard]] glm::dmat4 computeTangentFrame(const NodeReader& reader, FieldIndex field) const;

 private:
  GeoSystem system_;
  glm::dmat3 axes_{1};  // Of the node's space, in geocentric space.
  glm::dvec3 origin_{0};
  FieldRef originField_;
  Value originCoordinates_;
};

}  // namespace orrery
