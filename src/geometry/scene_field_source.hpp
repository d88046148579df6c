// Initial field values for tools that read geometry, with a record of what they read.
#pragma once

#include <set>
#include <vector>

#include "orrery/options.hpp"
#include "runtime/plan/dependency_graph.hpp"

namespace orrery {

class SceneFieldSource final : public FieldSource {
 public:
  /// `options.events` count as drivers of the fields that they are sent to.
  SceneFieldSource(const SceneGraph& graph, const Options& options);

  /// The value before any event.
  [[nodiscard]] Value getValue(FieldRef fieldRef) override;
  [[nodiscard]] bool canChange(FieldRef fieldRef) const override;
  /// Stores the diagnostic for `reportErrors`.
  void report(NodeId node, Diagnostic diagnostic) override;

  /// The fields read so far that events can change, sorted.
  [[nodiscard]] std::vector<FieldRef> listDrivenFields() const;
  /// Throws the reported errors and the load errors that affect a field read so far, or passes
  /// them to `options.onWarning` if `options.keepGoing` is set.
  void reportErrors(const Options& options) const;

 private:
  DependencyGraph dependencies_;
  std::vector<FieldRef> eventTargets_;
  std::set<FieldRef> readFields_;
  std::vector<Diagnostic> errors_;
};

/// Throws `errors`, if there are any, or passes them to `options.onWarning` as warnings if
/// `options.keepGoing` is set.
void throwOrWarn(std::vector<Diagnostic> errors, const Options& options);

}  // namespace orrery
