// The transitive dependencies of a set of rows and fields.
#pragma once

#include <bit>

#include "runtime/plan/dependency_graph.hpp"

namespace orrery {

class DependencyClosure {
 public:
  /// If `includesPoses` is false, the poses and the viewer of an AccessSet are not followed.
  explicit DependencyClosure(const DependencyGraph& dependencies, bool includesPoses = true);
  /// The closure of every row and of the scene's structure.
  [[nodiscard]] static DependencyClosure computeForAllRows(const DependencyGraph& dependencies);

  void addRow(RowId row);
  void addField(FieldRef fieldRef);
  void addAccessSet(const AccessSet& accessSet);
  void addViewer();
  /// Adds everything that could add, remove or move rows.
  void addStructure();
  /// Adds every field that can receive an event, and every Script.
  void addAllEvents();

  [[nodiscard]] bool hasField(FieldRef fieldRef) const {
    return fields_.test(dependencies_->getGlobalIndex(fieldRef));
  }
  /// Whether the closure contains any field of `node`.
  [[nodiscard]] bool hasNode(NodeId node) const { return nodes_.test(node); }
  [[nodiscard]] bool hasRow(RowId row) const { return rows_.test(row); }
  [[nodiscard]] bool hasBehaviour(NodeId node) const { return behaviours_.test(node); }
  [[nodiscard]] bool hasViewer() const { return hasViewer_; }
  /// The nodes for which `hasNode` is true, ascending.
  [[nodiscard]] std::vector<NodeId> getNodes() const { return nodes_.listIndices<NodeId>(); }
  /// The nodes for which `hasBehaviour` is true, ascending.
  [[nodiscard]] std::vector<NodeId> getBehaviours() const {
    return behaviours_.listIndices<NodeId>();
  }
  /// If `hasViewer`, the `set_bind` fields of the viewpoints that can receive events there.
  [[nodiscard]] const std::vector<FieldRef>& getBindInputs() const { return bindInputs_; }
  /// Whether the cause of `diagnostic` could change a value in the closure.
  [[nodiscard]] bool isAffectedBy(const DeferredDiagnostic& diagnostic) const;

 private:
  /// Unlike std::vector<bool>, it skips 64 unset bits at a time when it is enumerated.
  class BitSet {
   public:
    explicit BitSet(std::size_t size) : words_((size + 63) / 64) {}

    [[nodiscard]] bool test(std::size_t index) const {
      return (words_[index / 64] >> (index % 64) & 1) != 0;
    }
    void set(std::size_t index) { words_[index / 64] |= std::uint64_t{1} << (index % 64); }
    template <class Index>
    [[nodiscard]] std::vector<Index> listIndices() const {
      std::vector<Index> indices;
      for (std::size_t word = 0; word < words_.size(); ++word) {
        for (std::uint64_t bits = words_[word]; bits != 0; bits &= bits - 1) {
          indices.emplace_back(static_cast<std::uint32_t>(word * 64 + std::countr_zero(bits)));
        }
      }
      return indices;
    }

   private:
    std::vector<std::uint64_t> words_;
  };

  void markField(FieldRef fieldRef);
  void markRow(RowId row);
  void markViewer();
  void markAccessSet(const AccessSet& accessSet);
  void expandField(FieldRef fieldRef);
  void expandRow(RowId row);
  void drainWorklists();

  const DependencyGraph* dependencies_;
  BitSet fields_, nodes_, behaviours_, rows_;
  bool includesPoses_;
  bool hasViewer_ = false;
  std::vector<FieldRef> bindInputs_;
  std::vector<FieldRef> pendingFields_;
  std::vector<RowId> pendingRows_;
};

}  // namespace orrery
