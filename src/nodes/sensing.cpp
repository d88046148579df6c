#include "nodes/sensing.hpp"

#include <algorithm>
#include <cmath>
#include <glm/geometric.hpp>

#include "math/affine.hpp"

namespace orrery {
namespace {

/// `invalidField` for a LOD.
FieldRef findChoiceField(const SceneGraph& graph, NodeId switchNode) {
  return {switchNode, graph.getType(switchNode).find("whichChoice")};
}

/// A parent's index is lower than those of its children.
RowId findNearestSharedRow(const SceneGraph& graph, RowId first, RowId second) {
  while (first != second) {
    if (first == invalidRow || second == invalidRow) return invalidRow;
    RowId& later = first > second ? first : second;
    later = graph.rows[later].parent;
  }
  return first;
}

}  // namespace

void addInstanceAccess(const NodeReader& reader, SceneQueries& queries, AccessSet& accessSet) {
  for (const NodeInstance& instance : queries.getInstances(reader.getNode())) {
    accessSet.poses.push_back(instance.space);
    for (std::uint32_t index = instance.switchBranch; index != invalidIndex;) {
      const SwitchBranch& branch = queries.getSwitchBranch(index);
      const FieldRef choice = findChoiceField(reader.getSceneGraph(), branch.switchNode);
      if (choice.field != invalidField) {
        accessSet.reads.push_back(choice);
      } else {
        accessSet.poses.push_back(branch.parent);
        accessSet.viewer = true;
      }
      index = branch.outer;
    }
  }
}

void addInstanceAndViewerAccess(const NodeReader& reader, SceneQueries& queries,
                                AccessSet& accessSet) {
  addInstanceAccess(reader, queries, accessSet);
  accessSet.viewer = true;
}

bool isShown(const Context& context, const NodeInstance& instance) {
  for (std::uint32_t index = instance.switchBranch; index != invalidIndex;) {
    const SwitchBranch& branch = context.getSwitchBranch(index);
    const FieldRef choice = findChoiceField(context.getSceneGraph(), branch.switchNode);
    const double selectedChild = choice.field != invalidField
                                     ? context.read(choice).number()
                                     : computeLodLevel(context, branch.switchNode, branch.parent);
    if (selectedChild != branch.child) return false;
    index = branch.outer;
  }
  return true;
}

int computeLodLevel(const Context& context, NodeId lod, RowId space) {
  struct Levels {
    glm::dvec3 center;
    Value ranges;
    std::ptrdiff_t maxLevel;
  };
  const auto [entry, isNew] =
      context.getShared<std::unordered_map<NodeId, Levels>>().try_emplace(lod);
  Levels& levels = entry->second;
  if (isNew) {
    const NodeReader reader = context.getReader().getNodeReader(lod);
    levels = {reader.get("center").vec3(), reader.get("range"),
              std::ssize(reader.get("children").numbers()) - 1};
  }
  const std::optional<glm::dmat4> viewer = computeSpaceFromViewer(context, space);
  const double distance =
      viewer ? glm::distance(glm::dvec3((*viewer)[3]), levels.center) : HUGE_VAL;
  const auto level = std::ranges::count_if(levels.ranges.numbers(),
                                           [&](double range) { return range <= distance; });
  return static_cast<int>(std::min(level, levels.maxLevel));
}

std::optional<glm::dmat4> computeSpaceFromRow(const Context& context, RowId space, RowId row) {
  const RowId ancestor = findNearestSharedRow(context.getSceneGraph(), space, row);
  return computeRelativePose(context.getPoseInAncestor(space, ancestor),
                             context.getPoseInAncestor(row, ancestor));
}

std::optional<glm::dmat4> computeSpaceFromViewer(const Context& context, RowId space) {
  const RowId ancestor =
      findNearestSharedRow(context.getSceneGraph(), space, context.getViewerRow());
  const glm::dmat4 ancestorFromSpace = context.getPoseInAncestor(space, ancestor);
  return computeRelativePose(ancestorFromSpace, context.getViewerPoseInAncestor(ancestor));
}

std::optional<glm::dmat4> computeViewerFromSpace(const Context& context, RowId space) {
  const RowId ancestor =
      findNearestSharedRow(context.getSceneGraph(), space, context.getViewerRow());
  const glm::dmat4 ancestorFromSpace = context.getPoseInAncestor(space, ancestor);
  return computeRelativePose(context.getViewerPoseInAncestor(ancestor), ancestorFromSpace);
}

bool ViewerLocator::update(const Context& context, RowId space) {
  const bool isNewPair = space != space_ || context.getBoundViewpoint() != viewpoint_;
  if (isNewPair) {
    space_ = space;
    viewpoint_ = context.getBoundViewpoint();
    ancestor_ = findNearestSharedRow(context.getSceneGraph(), space, context.getViewerRow());
    isConstant_ = context.isPoseConstant(space, ancestor_);
  }
  if (isNewPair || !isConstant_) {
    const glm::dmat4 ancestorFromSpace = context.getPoseInAncestor(space, ancestor_);
    origin_ = ancestorFromSpace[3];
    inverseAxes_ = invertAxes(glm::dmat3(ancestorFromSpace));
  }
  return inverseAxes_.has_value();
}

glm::dvec3 ViewerLocator::computePosition(const Context& context) const {
  return *inverseAxes_ * (glm::dvec3(context.getViewerPoseInAncestor(ancestor_)[3]) - origin_);
}

glm::dmat3 ViewerLocator::computeAxes(const Context& context) const {
  return *inverseAxes_ * glm::dmat3(context.getViewerPoseInAncestor(ancestor_));
}

}  // namespace orrery
