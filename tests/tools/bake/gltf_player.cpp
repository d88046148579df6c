#include "tools/bake/gltf_player.hpp"

#include <algorithm>
#include <cstdint>
#include <cstring>
#include <glm/gtc/quaternion.hpp>
#include <glm/gtc/type_ptr.hpp>

namespace orrery::test {
namespace {

template <class T>
T readBytes(const std::string& bytes, std::size_t offset) {
  T value;
  std::memcpy(&value, &bytes.at(offset), sizeof value);
  return value;
}

glm::dquat makeQuaternion(const double* xyzw) { return {xyzw[3], xyzw[0], xyzw[1], xyzw[2]}; }

}  // namespace

GltfPlayer::GltfPlayer(const std::string& bytes) {
  const std::size_t jsonSize = readBytes<std::uint32_t>(bytes, 12);
  json = nlohmann::json::parse(bytes.substr(20, jsonSize));
  buffer_ = bytes.substr(std::min(bytes.size(), 28 + jsonSize));
}

const std::vector<double>& GltfPlayer::readAccessor(int index) const {
  std::vector<double>& numbers = accessorCache_[index];
  if (!numbers.empty()) return numbers;
  const nlohmann::json& accessor = json["accessors"][index];
  const std::size_t offset = json["bufferViews"][accessor["bufferView"].get<int>()]["byteOffset"];
  const std::map<std::string, std::size_t> widths{
      {"SCALAR", 1}, {"VEC3", 3}, {"VEC4", 4}, {"MAT4", 16}};
  const std::size_t count = accessor["count"].get<std::size_t>() * widths.at(accessor["type"]);
  const int type = accessor["componentType"];
  for (std::size_t i = 0; i < count; ++i) {
    numbers.push_back(
        type == 5121   ? static_cast<double>(readBytes<std::uint8_t>(buffer_, offset + i))
        : type == 5123 ? static_cast<double>(readBytes<std::uint16_t>(buffer_, offset + 2 * i))
                       : readBytes<float>(buffer_, offset + 4 * i));
  }
  return numbers;
}

std::vector<double> GltfPlayer::evaluate(int node, const std::string& path, double time,
                                         std::vector<double> defaultValue) const {
  if (node >= 0) defaultValue = json["nodes"][node].value(path, defaultValue);
  if (!json.contains("animations")) return defaultValue;
  for (const nlohmann::json& channel : json["animations"][animation]["channels"]) {
    const nlohmann::json& target = channel["target"];
    if (target.value("node", -1) != node ||
        (node < 0 ? target["extensions"]["KHR_animation_pointer"]["pointer"] : target["path"]) !=
            path) {
      continue;
    }
    const nlohmann::json& sampler =
        json["animations"][animation]["samplers"][channel["sampler"].get<int>()];
    const std::vector<double>&times = readAccessor(sampler["input"]),
          &values = readAccessor(sampler["output"]);
    const std::size_t width = values.size() / times.size();
    const std::size_t to =
        std::upper_bound(times.begin() + 1, times.end() - 1, time) - times.begin();
    double weight = std::clamp((time - times[to - 1]) / (times[to] - times[to - 1]), 0.0, 1.0);
    if (sampler["interpolation"] == "STEP") weight = std::floor(weight);
    const double *a = &values[(to - 1) * width], *b = &values[to * width];
    if (path == "rotation" && !usesNlerp) {
      const glm::dquat q = glm::slerp(makeQuaternion(a), makeQuaternion(b), weight);
      return {q.x, q.y, q.z, q.w};
    }
    std::vector<double> result;
    result.reserve(width);
    for (std::size_t i = 0; i < width; ++i) result.push_back(glm::mix(a[i], b[i], weight));
    return result;
  }
  return defaultValue;
}

std::vector<glm::dmat4> GltfPlayer::computeWorldPoses(double time) const {
  std::vector<glm::dmat4> poses(json["nodes"].size(), glm::dmat4(1));
  for (int i = 0; i < std::ssize(poses); ++i) {
    poses[i] = glm::translate(poses[i],
                              glm::make_vec3(evaluate(i, "translation", time, {0, 0, 0}).data()));
    poses[i] *= glm::mat4_cast(
        glm::normalize(makeQuaternion(evaluate(i, "rotation", time, {0, 0, 0, 1}).data())));
    poses[i] = glm::scale(poses[i], glm::make_vec3(evaluate(i, "scale", time, {1, 1, 1}).data()));
    for (const int child : json["nodes"][i].value("children", std::vector<int>()))
      poses[child] = poses[i];
  }
  return poses;
}

int GltfPlayer::findNode(const std::string& name) const {
  int index = 0;
  while (json["nodes"].at(index)["name"] != name) ++index;
  return index;
}

std::vector<glm::dvec3> GltfPlayer::computeVertices(int node, double time) const {
  const nlohmann::json& nodeJson = json["nodes"][node];
  const nlohmann::json& primitive = json["meshes"][nodeJson["mesh"].get<int>()]["primitives"][0];
  const nlohmann::json& attributes = primitive["attributes"];
  std::vector<double> points = readAccessor(attributes["POSITION"]);
  const std::vector<double> morphWeights = evaluate(node, "weights", time);
  for (std::size_t target = 0; target < morphWeights.size(); ++target) {
    const std::vector<double> offsets = readAccessor(primitive["targets"][target]["POSITION"]);
    for (std::size_t i = 0; i < points.size(); ++i) points[i] += morphWeights[target] * offsets[i];
  }
  const std::vector<glm::dmat4> poses = computeWorldPoses(time);
  std::vector<glm::dmat4> matrices(points.size() / 3,
                                   nodeJson.contains("skin") ? glm::dmat4(0) : poses[node]);
  for (int set = 0; attributes.contains("JOINTS_" + std::to_string(set)); ++set) {
    const nlohmann::json& skin = json["skins"][nodeJson["skin"].get<int>()];
    const std::vector<double> bindings = readAccessor(skin["inverseBindMatrices"]);
    const std::vector<double> joints = readAccessor(attributes["JOINTS_" + std::to_string(set)]);
    const std::vector<double> weights = readAccessor(attributes["WEIGHTS_" + std::to_string(set)]);
    for (std::size_t i = 0; i < joints.size(); ++i) {
      const auto joint = static_cast<std::size_t>(joints[i]);
      matrices[i / 4] +=
          weights[i] * poses[skin["joints"][joint]] * glm::make_mat4(&bindings[16 * joint]);
    }
  }
  std::vector<glm::dvec3> vertices;
  vertices.reserve(matrices.size());
  for (std::size_t i = 0; i < matrices.size(); ++i) {
    vertices.emplace_back(matrices[i] * glm::dvec4(glm::make_vec3(&points[3 * i]), 1));
  }
  return vertices;
}

}  // namespace orrery::test
