// Diagnostics that describe an export.
#pragma once

#include <functional>
#include <string>
#include <vector>

#include "orrery/orrery.hpp"

namespace orrery {

/// The name of the scene's file, without its directory.
[[nodiscard]] std::string getSceneTitle(const Scene& scene);

/// Reports what an export omits through `Options::onWarning`, and stores the messages so that the
/// export can display them too.
class Notes {
 public:
  Notes(const Scene& scene, const Options& options);

  void add(std::string code, std::string message, std::string help = {});
  void add(const Diagnostic& diagnostic);
  [[nodiscard]] const std::vector<std::string>& messages() const { return messages_; }

 private:
  std::string file_;
  std::function<void(const Diagnostic&)> onWarning_;
  std::vector<std::string> messages_;
};

/// `options` without `onWarning` and `onPrint`, for a second simulation of the same scene.
[[nodiscard]] Options withoutCallbacks(Options options);

}  // namespace orrery
