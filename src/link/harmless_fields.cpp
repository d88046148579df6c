#include "link/harmless_fields.hpp"

#include <algorithm>
#include <array>
#include <string>

#include "base/strings.hpp"

namespace orrery {
namespace {

/// Each name has a space on both sides.
constexpr std::string_view harmlessFieldNames =
    // HTML, XML and the X3D JSON encoding.
    " id class style title lang dir role tabindex hidden draggable name description first "
    // Standard presentation fields, which dialects and editors add to other nodes.
    "visible render global bboxcenter bboxsize bboxdisplay "
    // X3DOM.
    "bboxcolor bboxmargin ispickable isactive idoffset namespacename mapdeftoid contenttype "
    "usegeocache lit subdivision normalupdatemode sorttype sortkey alphaclipthreshold "
    "crossorigin origchannelcount hidechildren flipy colorspace channel znear zfar shadowmapsize "
    "shadowfiltersize shadowoffset shadowcascades shadowsplitfactor shadowsplitoffset "
    "typeparams explorationmode reversescroll walkdamping scaling quality constrained "
    "bind nearclippingplane farclippingplane bvhtype debug maxdepth maxobjectspernode ccw "
    "minrelativebboxsize showdebugboxvolumes hashelpercolors cappingcolor cappingstrength "
    "alphacutoff alphamode normalbias normalspace unlit "
    // X_ITE.
    "shadowcolor shadowbias shadowintensity shadows castshadow pointerevents "
    // Castle Game Engine.
    "shadowcaster shadowvolumes shadowvolumesmain showproxy projectionnear projectionfar "
    "projectionrectangle projectionlocation projectionangle defaultshadowmap effects "
    "receiveshadows shading blendmode alphachannel flipvertically slices stacks divisions "
    "octreerendering octreedynamiccollisions octreevisibletriangles octreestaticcollisions "
    "octreetriangles blendingsort headlightnode radiancetransfer mainscene "
    // Webots.
    "solid selectable docurl castshadows locked ";

}  // namespace

bool isHarmlessField(std::string_view name) {
  static constexpr auto prefixes =
      std::to_array<std::string_view>({"xmlns", "data-", "aria-", "on"});
  const std::string lowerCase = toLowerCase(name);
  return lowerCase.contains(':') || harmlessFieldNames.contains(' ' + lowerCase + ' ') ||
         std::ranges::any_of(prefixes, [&](auto prefix) { return lowerCase.starts_with(prefix); });
}

bool isPoseFieldName(std::string_view name) {
  static constexpr auto poseFieldNames =
      std::to_array<std::string_view>({"translation", "rotation", "scale", "scaleOrientation",
                                       "matrix", "position", "orientation"});
  if (startsWithIgnoringCase(name, "set_")) name.remove_prefix(4);
  return std::ranges::any_of(poseFieldNames,
                             [&](auto pose) { return equalIgnoringCase(name, pose); });
}

}  // namespace orrery
