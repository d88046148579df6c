// The geometry nodes that take their points from a Coordinate node.
#include <fmt/format.h>

#include <algorithm>
#include <utility>

#include "geometry/indexed_geometry.hpp"

namespace orrery {
namespace {

/// How a run of vertices is assembled into parts. With `single`, the run is one part.
enum class Assembly : std::uint8_t { single, triangles, quads, fan, strip };

struct CoordinateSet {
  std::string_view type;
  PrimitiveTopology topology;
  Assembly assembly;
  std::string_view indexField{};  ///< If empty, the points are used in order.
  std::string_view countField{};  ///< The lengths of the runs, which otherwise end at -1.
};

constexpr CoordinateSet coordinateSets[] = {
    {"IndexedFaceSet", PrimitiveTopology::faces, Assembly::single, "coordIndex"},
    {"IndexedLineSet", PrimitiveTopology::lines, Assembly::single, "coordIndex"},
    {"IndexedQuadSet", PrimitiveTopology::faces, Assembly::quads, "index"},
    {"IndexedTriangleFanSet", PrimitiveTopology::faces, Assembly::fan, "index"},
    {"IndexedTriangleSet", PrimitiveTopology::faces, Assembly::triangles, "index"},
    {"IndexedTriangleStripSet", PrimitiveTopology::faces, Assembly::strip, "index"},
    {"LineSet", PrimitiveTopology::lines, Assembly::single, {}, "vertexCount"},
    {"PointSet", PrimitiveTopology::points, Assembly::single},
    {"QuadSet", PrimitiveTopology::faces, Assembly::quads},
    {"TriangleFanSet", PrimitiveTopology::faces, Assembly::fan, {}, "fanCount"},
    {"TriangleSet", PrimitiveTopology::faces, Assembly::triangles},
    {"TriangleStripSet", PrimitiveTopology::faces, Assembly::strip, {}, "stripCount"},
};

class CoordinateSetReader {
 public:
  CoordinateSetReader(const NodeReader& geometry, const CoordinateSet& set, IndexedGeometry& result)
      : geometry_(geometry),
        set_(set),
        result_(result),
        makeCorner_(geometry, result),
        index_(geometry.get(set.indexField)) {}

  void read() {
    if (!set_.indexField.empty()) {
      readIndexed();
    } else if (!set_.countField.empty()) {
      readCounted();
    } else {
      addRun(0, result_.points.size());
    }
  }

 private:
  void readIndexed() {
    const std::span<const double> index = index_.numbers();
    std::size_t begin = 0;
    for (std::size_t position = 0; position <= index.size(); ++position) {
      if (position < index.size() && index[position] != -1) continue;
      if (position > begin) addRun(begin, position);
      begin = position + 1;
    }
  }

  void readCounted() {
    const Value counts = geometry_.get(set_.countField);
    std::size_t begin = 0;
    for (const double count : counts.numbers()) {
      const std::size_t remainingCount = result_.points.size() - begin;
      if (count < 0 || count > double(remainingCount)) {
        reportBadIndex(set_.countField, fmt::format("has {} in '{}', but only {} points remain",
                                                    count, set_.countField, remainingCount));
        return;
      }
      addRun(begin, begin + static_cast<std::size_t>(count));
      begin += static_cast<std::size_t>(count);
    }
  }

  void addRun(std::size_t begin, std::size_t end) {
    if (set_.assembly == Assembly::fan || set_.assembly == Assembly::strip) {
      for (std::size_t i = begin; i + 2 < end; ++i) {
        const std::size_t flip = (i - begin) % 2;
        if (set_.assembly == Assembly::fan) {
          addTriangle({begin, i + 1, i + 2});
        } else {
          addTriangle({i + flip, i + 1 - flip, i + 2});
        }
      }
      ++partIndex_;
      return;
    }
    const std::size_t size = set_.assembly == Assembly::triangles ? 3
                             : set_.assembly == Assembly::quads   ? 4
                                                                  : end - begin;
    for (std::size_t first = begin; size > 0 && first + size <= end; first += size, ++partIndex_) {
      bool isValid = true;
      for (std::size_t i = first; i < first + size; ++i) isValid = addCorner(i) && isValid;
      endPart(isValid);
    }
  }

  void addTriangle(std::initializer_list<std::size_t> positions) {
    endPart(std::all_of(positions.begin(), positions.end(), [&](auto i) { return addCorner(i); }));
  }

  bool addCorner(std::size_t position) {
    const double point = set_.indexField.empty() ? double(position) : index_.numbers()[position];
    if (point < 0 || point >= double(result_.points.size())) {
      reportBadIndex(set_.indexField, fmt::format("has the index {} in '{}', but only {} points",
                                                  point, set_.indexField, result_.points.size()));
      return false;
    }
    result_.corners.push_back(makeCorner_(static_cast<std::uint32_t>(point), position, partIndex_));
    return true;
  }

  void endPart(bool isValid) {
    if (!isValid) result_.corners.resize(result_.ends.empty() ? 0 : result_.ends.back());
    result_.endPart();
  }

  void reportBadIndex(std::string_view field, std::string_view message) {
    if (std::exchange(hasReported_, true)) return;
    geometry_.reportError(
        geometry_.getType().find(field), "bad-index", message,
        set_.countField.empty() ? "indices start at 0, and -1 ends a face or polyline" : "");
  }

  const NodeReader& geometry_;
  const CoordinateSet& set_;
  IndexedGeometry& result_;
  CornerFactory makeCorner_;
  Value index_;
  std::size_t partIndex_ = 0;
  bool hasReported_ = false;
};

const CoordinateSet* findCoordinateSet(const NodeReader& geometry) {
  const auto* set =
      std::ranges::find(coordinateSets, geometry.getType().name, &CoordinateSet::type);
  return set == std::end(coordinateSets) ? nullptr : set;
}

bool isCartesian(const NodeReader& coordinates) {
  const std::string_view type = coordinates.getType().name;
  return type == "Coordinate" || type == "CoordinateDouble" || type == "MeshCoordinate";
}

}  // namespace

std::optional<NodeReader> findCoordinates(const NodeReader& geometry) {
  if (findCoordinateSet(geometry) == nullptr) return {};
  const std::optional<NodeReader> coordinates = findChildNode(geometry, "coord");
  return coordinates && isCartesian(*coordinates) ? coordinates : std::nullopt;
}

std::string_view findUnknownCoordinates(const NodeReader& geometry) {
  if (findCoordinateSet(geometry) == nullptr) return {};
  const SceneGraph& graph = geometry.getSceneGraph();
  const ScopeDefinition& body = graph.getScopeDefinition(geometry.getNode());
  for (auto index = graph.getSyntax(geometry.getNode()).firstChild; index != invalidIndex;
       index = body.nodes[index].nextSibling) {
    const NodeType* type = body.nodes[index].type;
    if (type != nullptr && type->isUnknown) return type->name;
  }
  return {};
}

std::optional<IndexedGeometry> buildCoordinateSet(const NodeReader& geometry,
                                                  std::optional<std::size_t> pointCount) {
  const CoordinateSet* set = findCoordinateSet(geometry);
  if (set == nullptr) return {};
  IndexedGeometry result{set->topology};
  const std::optional<NodeReader> coordinates = findChildNode(geometry, "coord");
  if (!coordinates) {
    return findUnknownCoordinates(geometry).empty() ? std::optional(result) : std::nullopt;
  }
  if (!isCartesian(*coordinates)) return {};
  result.points =
      pointCount ? std::vector(*pointCount, glm::dvec3(0)) : readVectors(*coordinates, "point");
  // An empty `point` field is common where an interpolator or a Script sets it.
  if (!result.points.empty()) CoordinateSetReader(geometry, *set, result).read();
  return result;
}

}  // namespace orrery
