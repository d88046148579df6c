// The target for every scene format. The corpus determines which reader is explored.
#include "fuzzing.hpp"
#include "runtime/plan/validation.hpp"
#include "runtime/simulation/internal_access.hpp"

extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size) {
  using namespace orrery;
  try {
    const Scene scene = Scene::fromString({data, data + size}, "no-such-directory/input");
    if (getGraph(scene).nodes.size() + scene.rowCount() > 5000) return 0;
    for (std::size_t row = 0; row < scene.rowCount(); ++row) {
      if (scene.row(scene.label(row)) != row) std::abort();
    }
    // This decodes every written field, including those in glTF buffers.
    (void)collectErrors(DependencyGraph(getGraph(scene)));
    test::simulateBriefly(scene, {});
  } catch (const Error& error) {
    if (error.diagnostics().empty()) std::abort();
  }
  return 0;
}
