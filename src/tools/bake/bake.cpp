// The public entry points.
#include <fmt/format.h>

#include <cmath>

#include "orrery/export.hpp"
#include "runtime/simulation/internal_access.hpp"
#include "tools/bake/bake_x3d.hpp"
#include "tools/bake/model.hpp"

namespace orrery {
namespace {

double getBakeTolerance(const BakeOptions& baking) {
  const double tolerance = baking.tolerance.value_or(BakeOptions::defaultTolerance);
  if (tolerance > 0 && std::isfinite(tolerance)) return tolerance;
  throw Error("bad-tolerance", fmt::format("the tolerance is {}, but must be positive", tolerance));
}

}  // namespace

std::string bakeX3d(const Scene& scene, const Options& options, const Frames& frames,
                    const BakeOptions& baking) {
  if (frames.start != 0 || !frames.at.empty()) {
    throw Error("usage", "a baked X3D scene plays from frame 0, so --start and --at do not apply");
  }
  const double tolerance = getBakeTolerance(baking);
  Notes notes(scene, options);
  if (getGraph(scene).documents[0]->encoding != Encoding::gltf) {
    return bake::bakeModifiers(scene, options, frames, tolerance, baking.outputDirectory, notes);
  }
  notes.add("converted", "the glTF asset is converted to X3D nodes in the XML encoding");
  return writeModelAsX3d(
      buildModel(scene, options, frames, bake::ModelFormat::x3d, tolerance, notes));
}

std::string bakeGlb(const Scene& scene, const Options& options, const Frames& frames,
                    const BakeOptions& baking) {
  Notes notes(scene, options);
  return writeModelAsGlb(
      buildModel(scene, options, frames, bake::ModelFormat::gltf, getBakeTolerance(baking), notes));
}

}  // namespace orrery
