// Replaces the rest of this directory if ORRERY_BUILD_VIEWER is OFF.
#include "orrery/view.hpp"

namespace orrery {

std::string viewPage(const Scene& /*scene*/, const Options& /*options*/, const Frames& /*frames*/) {
  throw Error("viewer-not-built", "orrery was built without the player", {},
              "configure it with -DORRERY_BUILD_VIEWER=ON, which requires Node.js 26 and npm");
}

std::string viewPage(const Scene& scene, const Scene& /*other*/,
                     const CompareOptions& /*options*/) {
  return viewPage(scene);
}

}  // namespace orrery
