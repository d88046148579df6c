// The source of a Script's code: its url, its CDATA or a file.
#pragma once

#include <filesystem>
#include <memory>
#include <optional>
#include <string>

#include "scene/scene_graph.hpp"

namespace orrery::script {

inline constexpr const char* networkMappingHelp =
    "--url-map PREFIX=DIRECTORY maps network URLs to local copies";

struct Code {
  /// Without "ecmascript:". Empty for a Script that has none.
  std::string text{};
  /// Set if none of its URLs gives ECMAScript.
  std::optional<Diagnostic> problem{};
  std::filesystem::path file{};  ///< Empty if the code is in the scene.

  std::shared_ptr<const Source> fileSource{};
  const Source* source = nullptr;
  std::size_t offset = 0;  ///< Where `text` starts in `source`.

  /// The location of a line of `text`, counted from 1.
  [[nodiscard]] Location locate(std::uint32_t line) const;
};

/// From the first usable URL of the Script, or else from its CDATA.
[[nodiscard]] Code findCode(const SceneGraph& graph, NodeId script);

}  // namespace orrery::script
