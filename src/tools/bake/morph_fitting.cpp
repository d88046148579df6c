#include "tools/bake/morph_fitting.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <glm/geometric.hpp>
#include <numeric>
#include <utility>

namespace orrery::bake {
namespace {

/// Up to this many distinct shapes, each becomes a morph target, as an artist would expect.
constexpr std::size_t maxShapeTargetCount = 64;
constexpr std::size_t maxMorphTargetCount = 2048;

using Vector = std::vector<double>;

/// Vectors, and the coefficients that combine them into each input. Missing coefficients are 0.
struct MorphBasis {
  std::vector<Vector> targets;
  std::vector<Vector> weights;
};

/// Nothing if there are more than `maxShapeTargetCount` distinct nonzero displacements.
std::optional<MorphBasis> findShapeBasis(std::span<const Vector> displacements, double tolerance) {
  const ChannelFormat format{displacements[0].size()};
  const Vector zero(format.width);
  MorphBasis basis;
  for (const Vector& displacement : displacements) {
    const auto isEqual = [&](const Vector& other) {
      return format.computeDistance(displacement, other) <= tolerance;
    };
    Vector& weights = basis.weights.emplace_back();
    if (isEqual(zero)) continue;
    weights.resize(std::ranges::find_if(basis.targets, isEqual) - basis.targets.begin());
    if (weights.size() == maxShapeTargetCount) return std::nullopt;
    if (weights.size() == basis.targets.size()) basis.targets.push_back(displacement);
    weights.push_back(1);
  }
  return basis;
}

/// By Gram-Schmidt orthogonalisation, which needs only two targets for a travelling wave. Nothing
/// if it needs more than `maxMorphTargetCount`.
std::optional<MorphBasis> findOrthogonalBasis(std::span<const Vector> displacements,
                                              double tolerance) {
  const ChannelFormat format{displacements[0].size()};
  const Vector zero(format.width);
  MorphBasis basis;
  for (Vector residual : displacements) {
    Vector& weights = basis.weights.emplace_back(basis.targets.size());
    // The second pass removes what rounding leaves after the first.
    for (int pass = 0; pass < 2 && format.computeDistance(residual, zero) > tolerance; ++pass) {
      for (std::size_t i = 0; i < weights.size(); ++i) {
        const Vector& target = basis.targets[i];
        const double weight =
            std::inner_product(target.begin(), target.end(), residual.begin(), 0.0);
        for (std::size_t j = 0; j < residual.size(); ++j) residual[j] -= weight * target[j];
        weights[i] += weight;
      }
    }
    if (format.computeDistance(residual, zero) <= tolerance) continue;
    if (basis.targets.size() == maxMorphTargetCount) return std::nullopt;
    const double length =
        std::sqrt(std::inner_product(residual.begin(), residual.end(), residual.begin(), 0.0));
    for (double& number : residual) number /= length;
    basis.targets.push_back(std::move(residual));
    weights.push_back(length);
  }
  return basis;
}

}  // namespace

MorphEncoding::MorphEncoding(const SceneGraph& graph, const ShapeGroup& group, const Model& model)
    : graph_(&graph), group_(&group) {
  const DeformableMesh& mesh = *group.deformation;
  if (mesh.hasDrivenPoints()) drivenFields_.push_back(mesh.pointField);
  for (std::size_t i = 0; i < mesh.morphTargets.size(); ++i) {
    if (mesh.morphTargets[i].weightField.node != invalidNode)
      drivenFields_.push_back(mesh.morphTargets[i].weightField);
    double maxLength = 1e-3;
    for (const ModelPrimitive& primitive : group.primitives) {
      for (const glm::vec3& offset : model.meshes[primitive.mesh].morphTargets[i]) {
        maxLength = std::max(maxLength, static_cast<double>(glm::length(offset)));
      }
    }
    weightScales_.push_back(maxLength * static_cast<double>(mesh.morphTargets.size() + 1));
  }
}

void MorphEncoding::encode(std::span<const Value> fieldValues, std::span<double> result) const {
  const DeformableMesh& mesh = *group_->deformation;
  const std::vector<glm::dvec3>& basePoints = group_->basePoints;
  auto value = fieldValues.begin();
  if (mesh.hasDrivenPoints()) {
    const std::span<const double> points = value++->numbers();
    // A Coordinate that an interpolator fills often has no initial points.
    if (points.size() != 3 * basePoints.size() &&
        !std::ranges::equal(points, mesh.restPoints.numbers())) {
      throw Error(
          "cannot-bake",
          fmt::format(
              "the number of points changes from {} to {}, which morph targets cannot represent",
              basePoints.size(), points.size() / 3),
          graph_->getLocation(mesh.pointField));
    }
    for (std::size_t i = 0; i < basePoints.size(); ++i) {
      storeVector(
          3 * i < points.size() ? loadVector(points.subspan(3 * i)) - basePoints[i] : glm::dvec3(0),
          result.subspan(3 * i));
    }
  }
  for (std::size_t i = 0; i < weightScales_.size(); ++i) {
    const MorphTarget& target = mesh.morphTargets[i];
    result[3 * basePoints.size() + i] =
        weightScales_[i] *
        (target.weightField.node == invalidNode ? target.initialWeight : value++->number());
  }
}

void MorphEncoding::decode(ModelProperty& property, Model& model, double tolerance) const {
  const std::size_t pointWidth = 3 * group_->basePoints.size();
  std::vector<Vector> displacements, weights;
  const auto addKey = [&](std::span<const double> value) {
    displacements.emplace_back(value.begin(),
                               value.begin() + static_cast<std::ptrdiff_t>(pointWidth));
    Vector& keyWeights = weights.emplace_back();
    for (std::size_t i = 0; i < weightScales_.size(); ++i)
      keyWeights.push_back(value[pointWidth + i] / weightScales_[i]);
  };
  addKey(property.value);
  for (auto& [animation, keys] : property.channels) {
    for (std::size_t i = 0; i < keys.times.size(); ++i) addKey(keys.getValue(i));
    keys.values = Vector();
  }

  std::optional<MorphBasis> basis = findShapeBasis(displacements, tolerance);
  if (!basis) basis = findOrthogonalBasis(displacements, tolerance);
  if (!basis) {
    throw Error("limit",
                fmt::format("these points need more than {} morph targets", maxMorphTargetCount),
                graph_->getLocation(group_->deformation->pointField),
                "choose a larger --tolerance or a shorter --duration");
  }
  // A mesh counts as deforming, for a comparison, only if it has a target.
  if (basis->targets.empty() && pointWidth > 0) basis->targets.emplace_back(pointWidth);
  for (const ModelPrimitive& primitive : group_->primitives) {
    ModelMesh& mesh = model.meshes[primitive.mesh];
    for (const Vector& target : basis->targets) {
      std::vector<glm::vec3>& offsets = mesh.morphTargets.emplace_back();
      for (const std::size_t point : mesh.geometry.pointIndices)
        offsets.emplace_back(loadVector(std::span(target).subspan(3 * point)));
    }
  }

  const std::size_t width = weightScales_.size() + basis->targets.size();
  for (std::size_t i = 0; i < weights.size(); ++i) {
    weights[i].append_range(basis->weights[i]);
    weights[i].resize(width);
  }
  auto keyWeights = weights.begin();
  property.value = *keyWeights++;
  for (auto& [animation, keys] : property.channels) {
    keys.format = {width, false, {.minimum = 1e-6}};
    for (std::size_t i = 0; i < keys.times.size(); ++i) keys.values.append_range(*keyWeights++);
  }
}

}  // namespace orrery::bake
