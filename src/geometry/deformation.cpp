#include "geometry/deformation.hpp"

#include <algorithm>
#include <cmath>
#include <glm/ext/matrix_double3x3.hpp>
#include <glm/gtc/type_ptr.hpp>

#include "geometry/skinning.hpp"
#include "math/affine.hpp"

namespace orrery {
namespace {

Value getPoints(const DeformableMesh& mesh, const DeformationInputs& inputs, std::size_t moment) {
  if (!mesh.hasDrivenPoints()) return mesh.restPoints;
  Value points = inputs.getField(moment, mesh.pointField);
  const bool isCompatible = (!mesh.skin && mesh.morphTargets.empty()) ||
                            points.numbers().size() == mesh.restPoints.numbers().size();
  if (isCompatible) return points;
  return mesh.restPoints;
}

/// Deforms a range of vertices, for up to `skinningGroupSize` moments at a time.
class RangeDeformer {
 public:
  RangeDeformer(const DeformableMesh& mesh, const DeformationInputs& inputs,
                std::span<glm::dvec3* const> outputs, std::size_t firstVertex,
                std::size_t endVertex)
      : mesh_(mesh),
        inputs_(inputs),
        outputs_(outputs),
        firstVertex_(firstVertex),
        endVertex_(mesh.skin ? std::min(endVertex, mesh.getVertexCount()) : endVertex),
        joints_(mesh.jointRows.size()) {}

  bool deform() {
    for (std::size_t first = 0; first < outputs_.size(); first += skinningGroupSize) {
      const std::size_t end = std::min(first + skinningGroupSize, outputs_.size());
      if (mesh_.skin) {
        skinMoments(first, end);
      } else {
        for (std::size_t moment = first; moment < end; ++moment) transformMoment(moment);
      }
    }
    return isFinite_;
  }

 private:
  [[nodiscard]] double getWeight(const MorphTarget& target, std::size_t moment) const {
    return target.weightField.node == invalidNode
               ? target.initialWeight
               : inputs_.getField(moment, target.weightField).number();
  }

  [[nodiscard]] static std::span<const VertexDisplacement> getDisplacements(
      const MorphTarget& target, std::size_t firstVertex, std::size_t endVertex) {
    const auto findVertex = [&](std::size_t vertex) {
      return std::ranges::lower_bound(*target.displacements, vertex, {},
                                      &VertexDisplacement::vertex);
    };
    return {findVertex(firstVertex), findVertex(endVertex)};
  }

  void checkFinite(std::span<const glm::dvec3> vertices) {
    isFinite_ =
        isFinite_ && std::ranges::all_of(vertices, [](const glm::dvec3& vertex) {
          return std::isfinite(vertex.x) && std::isfinite(vertex.y) && std::isfinite(vertex.z);
        });
  }

  /// Writes the points before skinning to the output of `moment`, and returns those of the range.
  std::span<glm::dvec3> morphPoints(std::size_t moment, std::size_t first, std::size_t end) {
    const Value points = getPoints(mesh_, inputs_, moment);
    const std::span<const double> numbers = points.numbers();
    end = std::min(end, numbers.size() / 3);
    if (end <= first) return {};
    glm::dvec3* output = outputs_[moment];
    for (std::size_t vertex = first; vertex < end; ++vertex) {
      output[vertex] = glm::make_vec3(&numbers[3 * vertex]);
    }
    for (const MorphTarget& target : mesh_.morphTargets) {
      const double weight = target.joint == invalidIndex ? getWeight(target, moment) : 0;
      if (weight == 0) continue;
      for (const auto& [vertex, offset] : getDisplacements(target, first, end)) {
        output[vertex] += weight * offset;
      }
    }
    return {output + first, output + end};
  }

  void transformMoment(std::size_t moment) {
    const glm::dmat4 pose = inputs_.getPose(moment, mesh_.shape.space);
    const glm::dmat3 axes(pose);
    const glm::dvec3 origin(pose[3]);
    const std::span<glm::dvec3> vertices = morphPoints(moment, firstVertex_, endVertex_);
    for (glm::dvec3& vertex : vertices) vertex = axes * vertex + origin;
    checkFinite(vertices);
  }

  void computeJointMatrices(std::size_t moment) {
    for (std::size_t joint = 0; joint < joints_.size(); ++joint) {
      glm::dmat4 pose = inputs_.getPose(moment, mesh_.jointRows[joint]);
      if (mesh_.skinSpace != invalidRow) {
        const auto skinFromJoint =
            computeRelativePose(inputs_.getPose(moment, mesh_.skinSpace), pose);
        if (skinFromJoint) pose = inputs_.getPose(moment, mesh_.shape.space) * *skinFromJoint;
      }
      const glm::dmat4 matrix = pose * mesh_.skin->inverseBindMatrices[joint];
      for (int column = 0; column < 4; ++column) {
        std::copy_n(glm::value_ptr(matrix[column]), 3, joints_[joint].getColumn(column, moment));
      }
    }
  }

  void applyJointDisplacers(std::size_t moment) {
    for (const MorphTarget& target : mesh_.morphTargets) {
      const double weight = target.joint != invalidIndex ? getWeight(target, moment) : 0;
      if (weight == 0) continue;
      glm::dmat3 axes;
      for (int column = 0; column < 3; ++column) {
        axes[column] = glm::make_vec3(joints_[target.joint].getColumn(column, moment));
      }
      for (const auto& [vertex, offset] : getDisplacements(target, firstVertex_, endVertex_)) {
        outputs_[moment][vertex] += axes * (weight * offset);
        checkFinite({outputs_[moment] + vertex, 1});
      }
    }
  }

  void skinMoments(std::size_t first, std::size_t end) {
    if (endVertex_ <= firstVertex_) return;
    for (std::size_t moment = first; moment < end; ++moment) computeJointMatrices(moment);
    // The rest points are skinned for all moments at once, and morphed ones again for each moment.
    const bool hasSkinnedRestPoints =
        !mesh_.hasDrivenPoints() && end - first > 1 &&
        skinGroup(inputs_.instructionSet, {*mesh_.skin, joints_, firstVertex_, endVertex_},
                  mesh_.restPoints.numbers().data(), outputs_.subspan(first, end - first));
    for (std::size_t moment = first; moment < end; ++moment) {
      const auto [firstVertex, endVertex] =
          hasSkinnedRestPoints ? findMorphedRange(moment) : std::pair(firstVertex_, endVertex_);
      const std::span<glm::dvec3> vertices = morphPoints(moment, firstVertex, endVertex);
      skinMoment(inputs_.instructionSet, {*mesh_.skin, joints_, firstVertex, endVertex},
                 moment - first, outputs_[moment]);
      checkFinite(vertices);
      applyJointDisplacers(moment);
    }
  }

  /// The vertices that active morph targets move before skinning. Empty if the end is not greater.
  [[nodiscard]] std::pair<std::size_t, std::size_t> findMorphedRange(std::size_t moment) const {
    std::size_t first = endVertex_;
    std::size_t end = firstVertex_;
    for (const MorphTarget& target : mesh_.morphTargets) {
      if (target.joint != invalidIndex || getWeight(target, moment) == 0) continue;
      const std::span<const VertexDisplacement> displacements =
          getDisplacements(target, firstVertex_, endVertex_);
      if (displacements.empty()) continue;
      first = std::min<std::size_t>(first, displacements.front().vertex);
      end = std::max<std::size_t>(end, displacements.back().vertex + 1);
    }
    return {first, end};
  }

  const DeformableMesh& mesh_;
  const DeformationInputs& inputs_;
  std::span<glm::dvec3* const> outputs_;
  std::size_t firstVertex_;
  std::size_t endVertex_;
  std::vector<JointMatrices> joints_;
  bool isFinite_ = true;
};

}  // namespace

void appendDependencies(const DeformableMesh& mesh, std::vector<RowId>& rows,
                        std::vector<FieldRef>& fields) {
  rows.append_range(mesh.jointRows);
  if (mesh.skinSpace != invalidRow) rows.push_back(mesh.skinSpace);
  if (mesh.shape.space != invalidRow && (!mesh.skin || mesh.skinSpace != invalidRow)) {
    rows.push_back(mesh.shape.space);
  }
  if (mesh.hasDrivenPoints()) fields.push_back(mesh.pointField);
  for (const MorphTarget& target : mesh.morphTargets) {
    if (target.weightField.node != invalidNode) fields.push_back(target.weightField);
  }
}

std::size_t getVertexCount(const DeformableMesh& mesh, const DeformationInputs& inputs,
                           std::size_t momentIndex) {
  return getPoints(mesh, inputs, momentIndex).numbers().size() / 3;
}

bool deformMesh(const DeformableMesh& mesh, const DeformationInputs& inputs,
                std::span<glm::dvec3* const> outputs, std::size_t firstVertex,
                std::size_t endVertex) {
  return RangeDeformer(mesh, inputs, outputs, firstVertex, endVertex).deform();
}

}  // namespace orrery
