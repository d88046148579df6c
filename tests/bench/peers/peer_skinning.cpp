// The skinning loop that one would write by hand: GLM in double precision, a weighted sum of four
// joint matrices for each vertex, and one matrix-vector product. It reads the scenes of
// make_skinned_scene.py, and reports each vertex as one "transform".
#include <array>
#include <glm/glm.hpp>
#include <glm/gtc/matrix_transform.hpp>
#include <glm/gtc/quaternion.hpp>
#include <iterator>
#include <pugixml.hpp>
#include <sstream>

#include "harness.hpp"

namespace {

std::vector<double> readNumbers(pugi::xml_node element, const char* name) {
  std::string text = element.attribute(name).value();
  std::ranges::replace(text, ',', ' ');
  std::istringstream stream(text);
  return {std::istream_iterator<double>(stream), {}};
}

class SkinningPeer {
 public:
  explicit SkinningPeer(const peers::Options& options) {
    pugi::xml_document document;
    if (!document.load_file(options.scene.c_str()))
      throw std::runtime_error("cannot read the scene");
    const pugi::xml_node scene = document.child("X3D").child("Scene");
    const pugi::xml_node humanoid = scene.child("HAnimHumanoid");
    period_ = scene.child("TimeSensor").attribute("cycleInterval").as_double();
    const std::vector<double> points = readNumbers(humanoid.child("Coordinate"), "point");
    for (std::size_t i = 0; i + 2 < points.size(); i += 3) {
      vertices_.push_back({glm::dvec4(points[i], points[i + 1], points[i + 2], 1)});
    }
    positions_.resize(vertices_.size());

    pugi::xml_node interpolator = scene.child("OrientationInterpolator");
    for (auto joint = humanoid.child("HAnimJoint"); joint; joint = joint.child("HAnimJoint")) {
      addJoint(joint, interpolator);
      interpolator = interpolator.next_sibling("OrientationInterpolator");
    }
    matrices_.resize(joints_.size());
  }

  void step(int /*frame*/, double time) {
    glm::dmat4 matrix(1);
    for (std::size_t index = 0; index < joints_.size(); ++index) {
      const auto& [center, rotations] = joints_[index];
      const double position =
          glm::fract(time / period_) * static_cast<double>(rotations.size() - 1);
      const auto key = static_cast<std::size_t>(position);
      const glm::dquat rotation =
          glm::slerp(rotations[key], rotations[key + 1], glm::fract(position));
      matrix = glm::translate(glm::translate(matrix, center) * glm::mat4_cast(rotation), -center);
      matrices_[index] = matrix;
    }
    for (std::size_t index = 0; index < vertices_.size(); ++index) {
      const Vertex& vertex = vertices_[index];
      const glm::dmat4 skin = vertex.weights[0] * matrices_[vertex.joints[0]] +
                              vertex.weights[1] * matrices_[vertex.joints[1]] +
                              vertex.weights[2] * matrices_[vertex.joints[2]] +
                              vertex.weights[3] * matrices_[vertex.joints[3]];
      positions_[index] = skin * vertex.point;
    }
  }

  std::size_t size() const { return positions_.size(); }
  std::string name(std::size_t index) const { return std::to_string(index); }
  peers::Vec3 position(std::size_t index) const {
    return {positions_[index].x, positions_[index].y, positions_[index].z};
  }

 private:
  struct Vertex {
    glm::dvec4 point;
    std::array<double, 4> weights{};
    std::array<std::uint16_t, 4> joints{};
    std::uint16_t influenceCount = 0;
  };
  struct Joint {
    glm::dvec3 center;
    std::vector<glm::dquat> rotations{};  // At evenly spaced keys.
  };

  void addJoint(pugi::xml_node element, pugi::xml_node interpolator) {
    const std::vector<double> indices = readNumbers(element, "skinCoordIndex");
    const std::vector<double> weights = readNumbers(element, "skinCoordWeight");
    for (std::size_t i = 0; i < indices.size(); ++i) {
      Vertex& vertex = vertices_.at(static_cast<std::size_t>(indices[i]));
      vertex.weights.at(vertex.influenceCount) = weights.at(i);
      vertex.joints.at(vertex.influenceCount++) = static_cast<std::uint16_t>(joints_.size());
    }
    const std::vector<double> center = readNumbers(element, "center");
    Joint& joint = joints_.emplace_back(glm::dvec3(center.at(0), center.at(1), center.at(2)));
    const std::vector<double> values = readNumbers(interpolator, "keyValue");
    for (std::size_t i = 0; i + 3 < values.size(); i += 4) {
      const glm::dvec3 axis(values[i], values[i + 1], values[i + 2]);
      joint.rotations.push_back(glm::angleAxis(values[i + 3], glm::normalize(axis)));
    }
  }

  double period_ = 1;
  std::vector<Joint> joints_;
  std::vector<Vertex> vertices_;
  std::vector<glm::dmat4> matrices_;
  std::vector<glm::dvec4> positions_;
};

}  // namespace

int main(int argc, char** argv) { return peers::run<SkinningPeer>(argc, argv); }
