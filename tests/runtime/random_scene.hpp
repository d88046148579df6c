// Seeded scenes, with an independent GLM computation of their poses.
#pragma once

#include <glm/glm.hpp>
#include <glm/gtc/quaternion.hpp>
#include <random>

#include "orrery/options.hpp"

namespace orrery::test {

class RandomScene {
 public:
  /// `hasSpecialNodes` adds what `getWorldPose` does not model: FixedRotations, orbits, Billboards,
  /// one-shot timers, concurrent drivers and external events.
  RandomScene(unsigned seed, int rowCount, bool hasSpecialNodes);

  [[nodiscard]] const std::string& getText() const { return text_; }
  [[nodiscard]] const std::vector<Event>& getEvents() const { return events_; }
  [[nodiscard]] glm::dmat4 getWorldPose(std::size_t row, double time) const;

 private:
  /// With one key, the value is a constant attribute of the Transform.
  struct FieldAnimation {
    double period = 1;
    std::vector<double> keys;
    std::vector<glm::dvec4> values;

    [[nodiscard]] glm::dvec3 sampleVector(double time) const;
    [[nodiscard]] glm::dmat4 sampleRotation(double time) const;
    [[nodiscard]] std::pair<std::size_t, double> findSegment(double time) const;
  };

  struct Joint {
    int parent;
    FieldAnimation translation{}, rotation{}, scale{}, center{}, scaleOrientation{};
  };

  double drawUniform(double low, double high);
  bool drawBernoulli(double probability) { return drawUniform(0, 1) < probability; }
  FieldAnimation addField(const std::string& node, const std::string& field,
                          glm::dvec4 defaultValue);
  void addDriver(const std::string& node, const std::string& field,
                 const FieldAnimation& animation);
  void addSpecialNodes(int row);

  std::mt19937 random_;
  bool hasSpecialNodes_;
  std::vector<Joint> joints_;
  std::string text_;
  std::string drivers_;
  int timerCount_ = 0;
  std::vector<Event> events_;
};

}  // namespace orrery::test
