#include "orrery/view.hpp"
#include "support/scenes.hpp"

namespace orrery::test {

TEST_CASE("without the player, viewPage throws") {
  const Scene scene = parseScene("<Transform/>");
  CHECK(captureErrorCode([&] { (void)viewPage(scene); }) == "viewer-not-built");
  CHECK(captureErrorCode([&] { (void)viewPage(scene, scene); }) == "viewer-not-built");
}

}  // namespace orrery::test
