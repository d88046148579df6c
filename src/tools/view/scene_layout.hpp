// The rows and shapes of one scene that a page contains. They are the same in every scenario.
#pragma once

#include <glm/ext/matrix_double4x4.hpp>
#include <optional>
#include <string>
#include <vector>

#include "geometry/deformable_mesh.hpp"
#include "tools/export/render_scene.hpp"
#include "tools/view/array_pool.hpp"

namespace orrery {

struct SceneLayout {
  struct Shape {
    NodeInstance instance;
    std::uint32_t mesh;
    std::optional<DeformableMesh> deformation{};
    std::size_t pointCount = 0;  ///< Of the deformation.
  };

  Scene scene;
  std::string name;
  /// A pose P is displayed as `[0] * P * [1]`; see `Comparison::axisConversion`.
  std::array<glm::dmat4, 2> axisConversion{glm::dmat4(1), glm::dmat4(1)};
  std::vector<RowId> rows{};  ///< Ascending.
  std::vector<Mesh> meshes{};
  std::vector<Shape> shapes{};

  /// Returns the index of `row` in `rows`.
  [[nodiscard]] std::optional<std::size_t> findRowIndex(RowId row) const;

  /// Sets `rows` to as many of `candidates` as a page can hold: `preferred` rows first, then those
  /// nearest to the root. `isMoving` is indexed by row.
  void selectRows(std::vector<RowId> candidates, const std::vector<bool>& isMoving,
                  std::span<const RowId> preferred, Notes& notes);
  /// Sets `meshes` and `shapes` to those of `rows` that can become visible, as they are at `time`.
  void selectShapes(const Options& options, double time, Notes& notes);

  /// Returns a SceneData.
  [[nodiscard]] nlohmann::json serialize(ArrayPool& pool) const;
};

}  // namespace orrery
