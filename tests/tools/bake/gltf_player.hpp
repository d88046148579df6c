// An evaluator of binary glTF that follows the specification, and shares no code with orrery.
#pragma once

#include <glm/glm.hpp>
#include <map>
#include <nlohmann/json.hpp>
#include <string>
#include <vector>

namespace orrery::test {

class GltfPlayer {
 public:
  explicit GltfPlayer(const std::string& bytes);

  /// All components of an accessor.
  [[nodiscard]] const std::vector<double>& readAccessor(int index) const;
  /// The value of a node's property, or of a JSON pointer if `node` is -1; else `defaultValue`.
  [[nodiscard]] std::vector<double> evaluate(int node, const std::string& path, double time,
                                             std::vector<double> defaultValue = {}) const;
  [[nodiscard]] std::vector<glm::dmat4> computeWorldPoses(double time) const;
  [[nodiscard]] int findNode(const std::string& name) const;
  /// The world positions of the vertices of the node's first primitive.
  [[nodiscard]] std::vector<glm::dvec3> computeVertices(int node, double time) const;

  nlohmann::json json;
  std::size_t animation = 0;  ///< The index of the one that plays.
  bool usesNlerp = false;

 private:
  std::string buffer_;
  mutable std::map<int, std::vector<double>> accessorCache_;
};

}  // namespace orrery::test
