#include "tools/measure/kinematic_chain.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <numeric>

#include "math/affine.hpp"
#include "scene/row_position.hpp"

namespace orrery {
namespace {

std::vector<Link> listAncestry(const SceneGraph& graph, RowId row) {
  std::vector<Link> links;
  for (; row != invalidRow; row = graph.rows[row].parent) links.push_back({row});
  std::ranges::reverse(links);
  return links;
}

bool hasCenterLink(const SceneGraph& graph, RowId row) {
  return row != invalidRow && isPositionedAtCenter(graph.getType(graph.rows[row].node));
}

Chain<Link> splitAtCommonAncestor(const SceneGraph& graph, RowId row, RowId other) {
  const std::vector<Link> toRow = listAncestry(graph, row);
  const std::vector<Link> toOther = listAncestry(graph, other);
  const auto [rowBranch, otherBranch] = std::ranges::mismatch(toRow, toOther);
  Chain<Link> chain{
      {toRow.begin(), rowBranch}, {rowBranch, toRow.end()}, {otherBranch, toOther.end()}};
  if (hasCenterLink(graph, row)) chain.toRow.push_back({row, true});
  return chain;
}

}  // namespace

Chain<Link> findChainInSpace(const SceneGraph& graph, RowId row, RowId space) {
  Chain<Link> chain = splitAtCommonAncestor(graph, row, space);
  chain.toAncestor.clear();
  return chain;
}

Chain<Link> findChainBetween(const SceneGraph& graph, RowId row, RowId other) {
  Chain<Link> chain = splitAtCommonAncestor(graph, row, other);
  if (hasCenterLink(graph, other)) chain.toOther.push_back({other, true});
  return chain;
}

std::vector<Link> listLinks(const Chain<Link>& chain) {
  std::vector<Link> links = chain.toAncestor;
  links.append_range(chain.toRow);
  links.append_range(chain.toOther);
  return links;
}

glm::dmat4 composeLinks(const LinkSampler& sampler, std::size_t momentIndex,
                        std::span<const std::size_t> links) {
  if (links.empty()) return glm::dmat4(1);
  glm::dmat4 product = sampler.getPose(momentIndex, links.front());
  for (const std::size_t link : links.subspan(1)) product *= sampler.getPose(momentIndex, link);
  return product;
}

glm::dmat4 computePoseInSpace(const glm::dmat4& ancestorFromSpace,
                              const glm::dmat4& ancestorFromRow, double time) {
  if (ancestorFromSpace == glm::dmat4(1)) return ancestorFromRow;
  if (const auto pose = computeRelativePose(ancestorFromSpace, ancestorFromRow)) return *pose;
  throw UndefinedMeasure(fmt::format("its space has a scale of 0 at t = {}", time));
}

TrajectorySampler::TrajectorySampler(Scene scene, Options options, const Chain<Link>& chain)
    : sampler_(std::move(scene), std::move(options)), chain_(addChain(sampler_, chain)) {}

std::vector<glm::dmat4> TrajectorySampler::samplePoses(std::span<const double> times) {
  std::vector<std::size_t> order(times.size());
  std::ranges::iota(order, std::size_t{0});
  std::ranges::stable_sort(order, {}, [&](std::size_t index) { return times[index]; });

  std::vector<glm::dmat4> poses(times.size());
  const std::size_t batchSize = sampler_.getBatchSize();
  for (std::size_t first = 0; first < order.size(); first += batchSize) {
    std::vector<double> batch(std::min(batchSize, order.size() - first));
    for (std::size_t i = 0; i < batch.size(); ++i) batch[i] = times[order[first + i]];
    const std::vector<std::size_t> momentIndices = sampler_.loadTimes(batch);

    const auto isConstant = [&](std::size_t link) { return sampler_.isConstant(link); };
    const bool isSpaceConstant = std::ranges::all_of(chain_.toOther, isConstant);
    const auto firstMoving =
        isSpaceConstant ? std::ranges::find_if_not(chain_.toRow, isConstant) : chain_.toRow.begin();
    glm::dmat4 prefix = composeLinks(sampler_, 0, {chain_.toRow.begin(), firstMoving});
    prefix[3] = {0, 0, 0, 1};
    for (std::size_t i = 0; i < batch.size(); ++i) {
      glm::dmat4 space = composeLinks(sampler_, momentIndices[i], chain_.toOther);
      if (isSpaceConstant) space[3] = {0, 0, 0, 1};
      const glm::dmat4 rest =
          composeLinks(sampler_, momentIndices[i], {firstMoving, chain_.toRow.end()});
      poses[order[first + i]] = computePoseInSpace(space, prefix * rest, batch[i]);
    }
  }
  return poses;
}

}  // namespace orrery
