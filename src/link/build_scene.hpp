// Links Documents into a SceneGraph.
#pragma once

#include <memory>

#include "scene/scene_graph.hpp"

namespace orrery {

/// Throws only for a limit, recursion or an invalid override. Other errors are deferred.
class SceneLinker {
 public:
  /// Expands the PROTO instances and Inlines of `document`.
  SceneLinker(std::unique_ptr<Document> document, const LoadOptions& options);
  SceneLinker(const SceneLinker&) = delete;
  SceneLinker& operator=(const SceneLinker&) = delete;
  ~SceneLinker();

  [[nodiscard]] const std::shared_ptr<SceneGraph>& getGraph() const;

  /// Appends the top level of `document` as a scope that the Script `creator` owns, and expands
  /// it. After `finish`, the new nodes get no rows, routes or diagnostics.
  ScopeId addCreatedScope(NodeId creator, std::unique_ptr<Document> document);
  /// Resolves IMPORTs, rows, overrides and ROUTEs.
  void finish();

 private:
  struct Impl;
  std::unique_ptr<Impl> impl_;
};

[[nodiscard]] std::shared_ptr<const SceneGraph> buildScene(std::unique_ptr<Document> document,
                                                           const LoadOptions& options);

}  // namespace orrery
