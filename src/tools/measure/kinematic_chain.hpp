// The links between two rows, and their product.
#pragma once

#include <glm/matrix.hpp>

#include "tools/measure/link_sampler.hpp"

namespace orrery {

/// Each list is ordered from ancestor to descendant.
template <class Element>
struct Chain {
  std::vector<Element> toAncestor;  ///< From the world to the nearest common ancestor.
  std::vector<Element> toRow;       ///< From that ancestor to the position of the measured row.
  std::vector<Element> toOther;     ///< From that ancestor to the other row.
};

/// From the space of `space` to the position of `row`. `toAncestor` is empty.
[[nodiscard]] Chain<Link> findChainInSpace(const SceneGraph& graph, RowId row, RowId space);
/// Between the positions of two rows.
[[nodiscard]] Chain<Link> findChainBetween(const SceneGraph& graph, RowId row, RowId other);
[[nodiscard]] std::vector<Link> listLinks(const Chain<Link>& chain);

/// Adds the links to a sampler, and returns their indices in it.
template <class Sampler>
[[nodiscard]] Chain<std::size_t> addChain(Sampler& sampler, const Chain<Link>& chain) {
  const auto addAll = [&](const std::vector<Link>& links) {
    std::vector<std::size_t> indices;
    indices.reserve(links.size());
    for (const Link link : links) indices.push_back(sampler.addLink(link));
    return indices;
  };
  return {addAll(chain.toAncestor), addAll(chain.toRow), addAll(chain.toOther)};
}

[[nodiscard]] glm::dmat4 composeLinks(const LinkSampler& sampler, std::size_t momentIndex,
                                      std::span<const std::size_t> links);

/// Thrown by a measure that has no value at some time. The evaluator adds the measure's location.
struct UndefinedMeasure : std::runtime_error {
  using std::runtime_error::runtime_error;
};

/// `inverse(ancestorFromSpace) * ancestorFromRow`. Throws UndefinedMeasure if that is singular.
[[nodiscard]] glm::dmat4 computePoseInSpace(const glm::dmat4& ancestorFromSpace,
                                            const glm::dmat4& ancestorFromRow, double time);

/// Samples one row in one space at arbitrary times, with its own simulation.
class TrajectorySampler {
 public:
  TrajectorySampler(Scene scene, Options options, const Chain<Link>& chain);

  [[nodiscard]] Simulation& getSimulation() { return sampler_.getSimulation(); }
  /// The poses omit a constant translation, whose rounding error could hide a small motion.
  [[nodiscard]] std::vector<glm::dmat4> samplePoses(std::span<const double> times);

 private:
  LinkSampler sampler_;
  Chain<std::size_t> chain_;
};

}  // namespace orrery
