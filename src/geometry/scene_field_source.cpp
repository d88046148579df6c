#include "geometry/scene_field_source.hpp"

#include <algorithm>
#include <tuple>

#include "runtime/plan/drivers.hpp"

namespace orrery {

SceneFieldSource::SceneFieldSource(const SceneGraph& graph, const Options& options)
    : dependencies_(graph), eventTargets_(resolveEventTargets(graph, options.events)) {}

Value SceneFieldSource::getValue(FieldRef fieldRef) {
  const bool isFirstRead = readFields_.insert(fieldRef).second;
  return dependencies_.getSceneGraph().parseInitialValue(fieldRef, [&](Diagnostic diagnostic) {
    if (isFirstRead) report(fieldRef.node, std::move(diagnostic));
  });
}

bool SceneFieldSource::canChange(FieldRef fieldRef) const {
  return dependencies_.getOrigin(fieldRef).exists() ||
         std::ranges::binary_search(eventTargets_, fieldRef);
}

void SceneFieldSource::report(NodeId /*node*/, Diagnostic diagnostic) {
  errors_.push_back(std::move(diagnostic));
}

std::vector<FieldRef> SceneFieldSource::listDrivenFields() const {
  std::vector<FieldRef> fields;
  std::ranges::copy_if(readFields_, std::back_inserter(fields),
                       [&](FieldRef fieldRef) { return canChange(fieldRef); });
  return fields;
}

void SceneFieldSource::reportErrors(const Options& options) const {
  const auto wasRead = [&](FieldRef subject) {
    if (subject.field != invalidField) return readFields_.contains(subject);
    const auto field = readFields_.lower_bound({subject.node, 0});
    return field != readFields_.end() && field->node == subject.node;
  };
  std::vector<Diagnostic> errors = errors_;
  for (const auto* list :
       {&dependencies_.getSceneGraph().deferredDiagnostics, &dependencies_.getDiagnostics()}) {
    for (const DeferredDiagnostic& deferred : *list) {
      if (std::ranges::any_of(deferred.subjects, wasRead)) errors.push_back(deferred.diagnostic);
    }
  }
  throwOrWarn(std::move(errors), options);
}

void throwOrWarn(std::vector<Diagnostic> errors, const Options& options) {
  // Instances of one node report the same error.
  const auto getKey = [](const Diagnostic& error) {
    return std::tie(error.location.file, error.location.line, error.location.column, error.message);
  };
  std::ranges::sort(errors, {}, getKey);
  const auto duplicates = std::ranges::unique(errors, {}, getKey);
  errors.erase(duplicates.begin(), duplicates.end());
  for (Diagnostic& error : errors) {
    error.severity = options.keepGoing ? Severity::warning : Severity::error;
    if (options.keepGoing && options.onWarning) options.onWarning(error);
  }
  if (!options.keepGoing && !errors.empty()) throw Error(std::move(errors));
}

}  // namespace orrery
