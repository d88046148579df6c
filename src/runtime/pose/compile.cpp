#include "runtime/pose/compile.hpp"

#include <algorithm>
#include <cmath>
#include <utility>

#include "nodes/extensions.hpp"
#include "nodes/grouping.hpp"
#include "runtime/pose/kernel.hpp"
#include "runtime/pose/matrix_graph.hpp"
#include "runtime/pose/operand_allocator.hpp"

namespace orrery {
namespace {

/// Translates a MatrixGraph to operations: folds constants and allocates matrix registers.
class PoseCompiler {
 public:
  PoseCompiler(const DependencyGraph& dependencies, FieldBindingTable& bindings,
               FieldSource& fields, const PoseRequest& request, std::span<const PoseTask> tasks,
               MatrixGraph matrices)
      : dependencies_(dependencies),
        graph_(dependencies.getSceneGraph()),
        fields_(fields),
        request_(request),
        tasks_(tasks),
        matrices_(std::move(matrices)),
        results_(matrices_.nodes.size()),
        operands_(program_, bindings, fields, graph_) {
    program_.registerCount = firstMatrixRegister;
    // Untouched capacity costs no physical memory, and growth would copy.
    program_.constantPoses.reserve(tasks.size() + 2);
    program_.matrixOps.reserve(tasks.size());
    program_.constantPoses.insert(program_.constantPoses.end(),
                                  {toPose(glm::dmat4(1)), request.constantViewer});
    program_.constants = {0, 0, 0, 1};
    program_.slots.resize(request.rows.size(), identityMatrix);
  }

  Program compile() {
    for (std::uint32_t index = 0; index < matrices_.nodes.size(); ++index) {
      if (matrices_.nodes[index].isRequired()) index = compileNode(index);
    }
    operands_.endTile();
    numberMovingColumns();
    return std::move(program_);
  }

 private:
  static constexpr Operand constantViewer = constantBit | 1;
  /// Receives results that nothing reads, which is faster than a branch.
  static constexpr Operand scratchMatrix = maxTileRegisterCount;
  static constexpr Operand firstMatrixRegister = scratchMatrix + matrixWidth;

  [[nodiscard]] Operand getResult(std::uint32_t node) const {
    return node == invalidIndex ? identityMatrix : results_[node];
  }

  void releaseInputs(const MatrixNode& node) {
    matrices_.forEachInput(node, [&](std::uint32_t input) {
      if (--matrices_.nodes[input].useCount == 0 && !isConstant(results_[input])) {
        freeMatrices_.push_back(results_[input]);
      }
    });
  }

  void addSplitPointIfPossible() {
    constexpr std::size_t minOpsBetweenSplitPoints = 64;
    const bool hasLiveMatrices =
        firstMatrixRegister + matrixWidth * freeMatrices_.size() != program_.registerCount;
    if (hasLiveMatrices || program_.matrixOps.size() < opCountAtSplit_ + minOpsBetweenSplitPoints) {
      return;
    }
    operands_.endTile();
    program_.splitPoints.push_back(static_cast<std::uint32_t>(program_.tiles.size()));
    opCountAtSplit_ = program_.matrixOps.size();
  }

  /// The product that is the only use of the local matrix `index` and directly follows it, if any.
  [[nodiscard]] std::uint32_t findFusableProduct(std::uint32_t index) const {
    const std::vector<MatrixNode>& nodes = matrices_.nodes;
    if (nodes[index].useCount != 1 || nodes[index].column != invalidIndex) return invalidIndex;
    std::uint32_t next = index + 1;
    while (!nodes[next].isRequired()) ++next;
    const bool isUse = nodes[next].kind == MatrixNode::Kind::product && nodes[next].second == index;
    return isUse ? next : invalidIndex;
  }

  /// Returns the index of the last node that was compiled.
  std::uint32_t compileNode(std::uint32_t index) {
    operands_.endTileIfFull();
    addSplitPointIfPossible();
    const MatrixNode node = matrices_.nodes[index];
    if (node.kind != MatrixNode::Kind::local) {
      const auto kind = node.kind == MatrixNode::Kind::product ? MatrixOp::Kind::product
                                                               : MatrixOp::Kind::relative;
      emitOp({.kind = kind, .parent = getResult(node.first), .other = getResult(node.second)},
             index);
      releaseInputs(node);
      return index;
    }

    const std::size_t constantCount = program_.constants.size();
    const std::size_t lookAtCount = program_.lookAtOps.size();
    MatrixOp op = buildLocalOp(node);
    const bool isLocalConstant = hasConstantInputs(op);
    // A constant local matrix is folded on its own, which leaves only the product at run time.
    const std::uint32_t product =
        op.kind == MatrixOp::Kind::billboard ? invalidIndex : findFusableProduct(index);
    const Operand parent =
        product == invalidIndex ? invalidIndex : getResult(matrices_.nodes[product].first);
    const bool isFused = product != invalidIndex && (!isLocalConstant || isConstant(parent));
    if (isFused) {
      op.parent = parent;
      results_[index] = identityMatrix;
    }
    emitOp(op, isFused ? product : index);
    if (isLocalConstant) {
      program_.constants.resize(constantCount);
      program_.lookAtOps.resize(lookAtCount);
    }
    releaseInputs(node);
    if (isFused) releaseInputs(matrices_.nodes[product]);
    return isFused ? product : index;
  }

  MatrixOp buildLocalOp(const MatrixNode& matrixNode) {
    const PoseTask& task = tasks_[matrixNode.first];
    const NodeId node = graph_.rows[task.row].node;
    const NodeType& type = graph_.getType(node);
    const auto getField = [&](int field) { return FieldRef{node, type.getPoseField(field)}; };
    if (type.role == Role::matrix) {
      return {.kind = MatrixOp::Kind::product, .other = operands_.loadMatrixField(node)};
    }
    if (type.role == Role::billboard) return buildBillboardOp(matrixNode, getField(0));

    // A viewpoint's position and orientation have the indices of translation and rotation.
    MatrixOp op;
    op.translation = addOrbits(node, operands_.loadField(getField(transformFields("translation"))));
    op.rotation = task.isOriginOnly ? identityRotation
                                    : operands_.loadField(getField(transformFields("rotation")));
    if (type.role != Role::transform || task.isOriginOnly) return op;
    op.center = operands_.loadOptionalField(getField(transformFields("center")));
    op.scale = operands_.loadOptionalField(getField(transformFields("scale")));
    op.scaleOrientation =
        operands_.loadOptionalField(getField(transformFields("scaleOrientation")));
    if (isUniformScale(op.scale)) op.scaleOrientation = invalidIndex;
    if (task.aim != nullptr) op.other = addLookAt(task, matrices_.targets[matrixNode.second]);
    return op;
  }

  [[nodiscard]] bool isUniformScale(Operand scale) const {
    if (scale == invalidIndex || !isConstant(scale)) return scale == invalidIndex;
    const double* s = &program_.constants[scale & ~constantBit];
    return s[0] == s[1] && s[1] == s[2];
  }

  MatrixOp buildBillboardOp(const MatrixNode& node, FieldRef axisOfRotation) {
    using Viewer = PoseRequest::Viewer;
    if (request_.viewer == Viewer::ignored) {
      return {.kind = MatrixOp::Kind::product, .other = identityMatrix};
    }
    const AxisTarget& viewer = matrices_.targets[node.second].front();
    return {.kind = MatrixOp::Kind::billboard,
            .parent = getResult(viewer.parent),
            .translation = operands_.loadField(axisOfRotation),
            .other = viewer.target != invalidIndex         ? getResult(viewer.target)
                     : request_.viewer == Viewer::constant ? constantViewer
                                                           : operands_.loadViewer()};
  }

  Operand addOrbits(NodeId node, Operand translation) {
    bool ownsRegisters = false;
    for (const NodeId modifier : dependencies_.getModifiers(node)) {
      if (graph_.getType(modifier).role != Role::orbit) continue;
      if (const auto orbit = readOrbit({graph_, modifier, fields_}, request_.epoch)) {
        translation = operands_.addOrbit(*orbit, translation, std::exchange(ownsRegisters, true));
      }
    }
    return translation;
  }

  std::uint32_t addLookAt(const PoseTask& task, const AxisTargets& targets) {
    const LookAtConstraint& constraint = *task.aim;
    const auto loadField = [&](int index) {
      return operands_.loadField({constraint.node, static_cast<FieldIndex>(index)});
    };
    LookAtOp op{task.row};
    for (int i = 0; i < 3; ++i) {
      LookAtOp::Axis& axis = op.axes[i];
      if (constraint.targets[i]) {
        axis.target = getResult(targets[i].target);
        axis.parent = getResult(targets[i].parent);
        if (constraint.from) axis.eye = getResult(targets[i].eye);
      } else if (constraint.isGiven[i]) {
        axis.target = loadField(i);
      }
      axis.invert = loadField(lookAtFields("xAxisInvert") + i);
      axis.orthogonal = loadField(lookAtFields("xAxisOrthogonal") + i);
      op.hasVaryingFlags |= !isConstant(axis.orthogonal);
    }
    op.enabled = loadField(lookAtFields("enabled"));
    op.timeFrame = readTimeFrame({graph_, constraint.node, fields_});
    // A frame that precedes a bound only by rounding error counts as having reached it.
    for (double& time : op.timeFrame) time = time - request_.epoch - timeRounding * std::abs(time);
    program_.lookAtOps.push_back(std::move(op));
    return static_cast<std::uint32_t>(program_.lookAtOps.size() - 1);
  }

  [[nodiscard]] bool hasConstantInputs(const MatrixOp& op) const {
    if (!isConstant(op.parent & op.translation & op.rotation & op.center & op.scale &
                    op.scaleOrientation)) {
      return false;
    }
    if (op.kind != MatrixOp::Kind::transform || op.other == invalidIndex) {
      return isConstant(op.other);
    }
    const LookAtOp& lookAt = program_.lookAtOps[op.other];
    return lookAt.timeFrame.empty() && isConstant(lookAt.enabled) &&
           std::ranges::all_of(lookAt.axes, [](const LookAtOp::Axis& axis) {
             return isConstant(axis.target & axis.parent & axis.eye & axis.invert &
                               axis.orthogonal);
           });
  }

  /// The kernel does not check the axes of a rigid result, so the parent's must not be close to
  /// overflow. It checks that itself for a parent that is not constant.
  [[nodiscard]] bool isRigidOutput(const MatrixOp& op) const {
    return op.kind == MatrixOp::Kind::transform && op.column != invalidIndex &&
           (op.scale & op.scaleOrientation & op.other) == invalidIndex &&
           (!isConstant(op.parent) ||
            std::ranges::all_of(program_.constantPoses[op.parent & ~constantBit],
                                [](double element) { return std::abs(element) < 1e150; }));
  }

  Operand foldConstant(const MatrixOp& op) {
    bool isDegenerate = false;
    program_.constantPoses.push_back(runConstantOp(program_, op, isDegenerate));
    if (isDegenerate) program_.degenerateRows.push_back(program_.lookAtOps[op.other].row);
    return static_cast<Operand>(program_.constantPoses.size() - 1) | constantBit;
  }

  Operand allocateMatrix() {
    if (freeMatrices_.empty()) return (program_.registerCount += matrixWidth) - matrixWidth;
    const Operand matrix = freeMatrices_.back();
    freeMatrices_.pop_back();
    return matrix;
  }

  /// Makes `op` the definition of node `index`.
  void emitOp(MatrixOp op, std::uint32_t index) {
    const MatrixNode& node = matrices_.nodes[index];
    const bool isFolded = hasConstantInputs(op);
    if (isFolded) {
      results_[index] = foldConstant(op);
    } else {
      op.column = node.column;
      if (isRigidOutput(op)) {
        const bool isJoint =
            !isConstant(op.parent | op.rotation) && isConstant(op.translation & op.center);
        op.kind = isJoint ? MatrixOp::Kind::joint : MatrixOp::Kind::rigid;
        op.out = scratchMatrix;
      }
      if (node.useCount != 0) results_[index] = op.out = allocateMatrix();
      program_.matrixOps.push_back(op);
    }
    if (node.column != invalidIndex) program_.slots[node.column] = isFolded ? results_[index] : 0;
  }

  /// Until this point `MatrixOp::column` counts the constant columns too.
  void numberMovingColumns() {
    for (std::uint32_t& slot : program_.slots) {
      if (!isConstant(slot)) slot = program_.movingColumnCount++;
    }
    if (program_.movingColumnCount == program_.slots.size()) return;
    for (MatrixOp& op : program_.matrixOps) {
      if (op.column != invalidIndex) op.column = program_.slots[op.column];
    }
  }

  const DependencyGraph& dependencies_;
  const SceneGraph& graph_;
  FieldSource& fields_;
  const PoseRequest& request_;
  std::span<const PoseTask> tasks_;
  MatrixGraph matrices_;
  std::vector<Operand> results_;
  Program program_;
  OperandAllocator operands_;
  std::vector<Operand> freeMatrices_;
  std::size_t opCountAtSplit_ = 0;
};

}  // namespace

Program compilePoses(const DependencyGraph& dependencies, FieldBindingTable& bindings,
                     FieldSource& fields, const PoseRequest& request) {
  // These come first, so that they precede all tasks that they do not depend on.
  std::vector<RowId> rows;
  const bool hasViewpoint = request.fixedViewpoint != invalidRow && !request.rows.empty();
  if (hasViewpoint) rows.push_back(request.fixedViewpoint);
  if (request.space != invalidRow) rows.push_back(request.space);
  const std::size_t prefixSize = rows.size();
  rows.insert(rows.end(), request.rows.begin(), request.rows.end());

  const PoseOrder order = orderPoses(dependencies, rows, fields);
  MatrixGraphTasks tasks{order.tasks, std::span(order.taskByRequestedRow).subspan(prefixSize)};
  if (hasViewpoint) tasks.viewpoint = order.taskByRequestedRow.front();
  if (request.space != invalidRow) tasks.space = order.taskByRequestedRow[prefixSize - 1];
  return PoseCompiler(dependencies, bindings, fields, request, order.tasks,
                      buildMatrixGraph(dependencies.getSceneGraph(), request, tasks))
      .compile();
}

}  // namespace orrery
