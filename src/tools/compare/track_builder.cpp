// Selects the rows of a comparison, and pairs the fields and meshes that belong to them.
#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <ranges>
#include <set>
#include <utility>

#include "nodes/catalog.hpp"
#include "tools/compare/pairing.hpp"

namespace orrery {
namespace {

/// True for "Transform#2", and false for "Wheel#2".
bool isUnnamedLabel(std::string_view label) {
  const std::string_view last = label.substr(label.rfind('/') + 1);
  const std::size_t mark = last.rfind('#');
  if (mark == std::string_view::npos) return false;
  const std::string_view stem = last.substr(0, mark);
  const NodeType* type = findNodeType(stem);
  return stem == "Node" || (type != nullptr && type->name == stem && type->isRow());
}

/// The name that a field has in every format.
std::string_view getFieldRole(const Outline::Signal& signal) {
  if (signal.fieldName == "baseColor") return "diffuseColor";
  return signal.fieldName;
}

class TrackBuilder {
 public:
  TrackBuilder(Session& session, const RowPartners& partners)
      : session_(session), partners_(partners), excluded_(session.options.exclude) {}

  void build() {
    session_.tracks.clear();
    session_.unpaired = {};
    session_.geometryMismatches.clear();
    selectRows();
    addPoseTracks();
    if (getOutline(0).hasOnlyPoses || getOutline(1).hasOnlyPoses) return;
    for (std::size_t side = 0; side < 2; ++side) {
      if (session_.scenes[side] == nullptr) continue;
      session_.scenes[side]->addDeformingMeshes([&](RowId row) { return isIncluded(side, row); });
    }
    addVisibilityTracks();
    addOwnedTracks(Channel::fields);
    // Another format may express `whichChoice` as `visible`, so the effect on Shapes is compared.
    if (session_.isConversion()) addOwnedTracks(Channel::visibility);
    addMeshTracks();
  }

 private:
  struct RowInfo {
    bool isSelected = false;
    bool includesContent = false;  ///< Whether its fields and meshes are compared.
    TrackId track = invalidIndex;  ///< Its own, or that of the nearest row above that has one.
    std::uint32_t depth = 0;
  };
  using SignalLists = std::array<std::vector<SignalId>, 2>;

  [[nodiscard]] Outline& getOutline(std::size_t side) const { return *session_.outlines[side]; }
  [[nodiscard]] const Outline::Signal& getSignal(std::size_t side, SignalId id) const {
    return getOutline(side).getSignal(id);
  }
  [[nodiscard]] std::array<std::uint32_t, 2> getShapeCounts(TrackId id) const {
    if (id == invalidIndex) return {getOutline(0).shapeCount, getOutline(1).shapeCount};
    const auto& [a, b] = session_.tracks[id].signals;
    return {getOutline(0).rows[a].shapeCount, getOutline(1).rows[b].shapeCount};
  }
  /// If so, no Shape was split or merged.
  [[nodiscard]] bool haveEqualShapeCounts(TrackId id) const {
    return !session_.isConversion() && getShapeCounts(id)[0] == getShapeCounts(id)[1];
  }
  [[nodiscard]] bool isIncluded(std::size_t side, std::uint32_t row) const {
    return row == invalidIndex ? session_.options.play.nodes.empty()
                               : rows_[side][row].includesContent;
  }
  [[nodiscard]] TrackId getOwnerTrack(std::size_t side, std::uint32_t row) const {
    return row == invalidIndex ? invalidIndex : rows_[side][row].track;
  }
  [[nodiscard]] std::string getKey(std::size_t side, SignalId id) const {
    return session_.names.toKey(side, getSignal(side, id).label);
  }

  void selectRows() {
    const CompareOptions& options = session_.options;
    GlobSet requested(options.play.nodes);
    std::array<std::vector<bool>, 2> isRequested;
    std::array<std::vector<bool>, 2> isExcluded;
    for (std::size_t side = 0; side < 2; ++side) {
      for (const Outline::Row& row : getOutline(side).rows) {
        isRequested[side].push_back(options.play.nodes.empty() || requested.matches(row.label));
        isExcluded[side].push_back(excluded_.matches(row.label));
      }
    }
    if (const std::string* glob = requested.findUnmatched()) {
      std::array<std::vector<std::string>, 2> labels;
      for (std::size_t side = 0; side < 2; ++side) {
        for (const Outline::Row& row : getOutline(side).rows) labels[side].push_back(row.label);
      }
      failUnknownLabel("--nodes", *glob, labels);
    }
    const auto isSelectable = [&](std::size_t side, std::uint32_t row) {
      const std::string& label = getOutline(side).rows[row].label;
      return isRequested[side][row] && !isAuxiliaryLabel(label) &&
             !(options.named && isUnnamedLabel(label));
    };
    for (std::size_t side = 0; side < 2; ++side) {
      rows_[side].resize(getOutline(side).rows.size());
      for (std::uint32_t row = 0; row < rows_[side].size(); ++row) {
        const Outline::Row& own = getOutline(side).rows[row];
        const std::uint32_t partner = partners_[side][row];
        const bool isPaired = partner != invalidIndex;
        const bool isDropped = isExcluded[side][row] || (isPaired && isExcluded[1 - side][partner]);
        RowInfo& info = rows_[side][row];
        info.isSelected = !isDropped && (isSelectable(side, row) ||
                                         (isPaired && isSelectable(1 - side, partner)));
        info.includesContent =
            info.isSelected || (!isDropped && isIncluded(side, own.parent) &&
                                (isAuxiliaryLabel(own.label) || isUnnamedLabel(own.label)));
        info.depth = own.parent == invalidIndex ? 1 : rows_[side][own.parent].depth + 1;
        if (info.isSelected && !isPaired) session_.unpaired[side].push_back(own.label);
      }
    }
  }

  void addPoseTracks() {
    const std::size_t leading = session_.getLeadingSide();
    for (std::uint32_t row = 0; row < rows_[leading].size(); ++row) {
      const Outline::Row& own = getOutline(leading).rows[row];
      const std::uint32_t partner = partners_[leading][row];
      RowInfo& info = rows_[leading][row];
      info.track = getOwnerTrack(leading, own.parent);
      if (!info.isSelected || partner == invalidIndex) continue;
      ComparedTrack track{.label = own.label,
                          .parent = info.track,
                          .depth = std::max(info.depth, rows_[1 - leading][partner].depth)};
      track.signals[leading] = row;
      track.signals[1 - leading] = partner;
      info.track = rows_[1 - leading][partner].track = static_cast<TrackId>(session_.tracks.size());
      session_.tracks.push_back(std::move(track));
    }
    for (std::uint32_t row = 0; row < rows_[1 - leading].size(); ++row) {
      TrackId& track = rows_[1 - leading][row].track;
      if (track == invalidIndex) {
        track = getOwnerTrack(1 - leading, getOutline(1 - leading).rows[row].parent);
      }
    }
    session_.poseTrackCount = session_.tracks.size();
    session_.ancestorDistances.assign(session_.poseTrackCount, 0);
  }

  /// Adds the track unless it exists, or its signals are equal constants.
  void addTrack(ComparedTrack track) {
    const auto& [a, b] = track.signals;
    if (getOutline(0).isConstant(a) && getOutline(1).isConstant(b) &&
        getSignal(0, a).initialValue == getSignal(1, b).initialValue) {
      return;
    }
    if (pairedSignals_.insert(track.signals).second) session_.tracks.push_back(std::move(track));
  }

  void addVisibilityTracks() {
    // A conversion may move a skinned Shape to another row, which the vertices channel covers.
    std::vector<bool> isAboveMesh(session_.poseTrackCount);
    for (std::size_t side = 0; side < 2 && session_.isConversion(); ++side) {
      for (const Outline::Signal& signal : getOutline(side).signals) {
        if (signal.channel != Channel::vertices || signal.owners.empty()) continue;
        for (TrackId id = getOwnerTrack(side, signal.owners.front());
             id != invalidIndex && !isAboveMesh[id]; id = session_.tracks[id].parent) {
          isAboveMesh[id] = true;
        }
      }
    }
    for (TrackId id = 0; id < session_.poseTrackCount; ++id) {
      const Outline::Row& a = getOutline(0).rows[session_.tracks[id].signals[0]];
      const Outline::Row& b = getOutline(1).rows[session_.tracks[id].signals[1]];
      const bool hasShapeMoved =
          a.isDriven && haveEqualShapeCounts(invalidIndex) && !haveEqualShapeCounts(id);
      if (hasShapeMoved || ((a.shapeCount == 0) != (b.shapeCount == 0) && !isAboveMesh[id])) {
        session_.geometryMismatches.push_back(id);
      }
      addTrack({.channel = Channel::visibility,
                .signals = {a.visibility, b.visibility},
                .label = session_.tracks[id].label,
                .parent = id,
                .isDiscrete = true});
    }
  }

  [[nodiscard]] static std::string formatSignalLabel(const Outline::Signal& signal) {
    return signal.fieldName.empty() ? signal.label : signal.label + '.' + signal.fieldName;
  }

  /// The included signals of a channel, by the pose track that they belong to.
  [[nodiscard]] std::map<TrackId, SignalLists> groupSignals(Channel channel) {
    std::map<TrackId, SignalLists> groups;
    for (std::size_t side = 0; side < 2; ++side) {
      const Outline& outline = getOutline(side);
      for (auto id = static_cast<SignalId>(outline.rows.size()); id < outline.getSignalCount();
           ++id) {
        const Outline::Signal& signal = outline.getSignal(id);
        if (signal.channel != channel || signal.isRigid || signal.owners.empty() ||
            (session_.isConversion() &&
             (signal.fieldName == "whichChoice" || signal.fieldName == "visible"))) {
          continue;
        }
        // A conversion omits the Shapes that no event can show.
        if (session_.isConversion() && session_.scenes[side] != nullptr &&
            session_.scenes[side]->isHiddenField(id)) {
          continue;
        }
        const std::string suffix = formatSignalLabel(signal).substr(signal.label.size());
        const std::string otherName = session_.names.toSide(1 - side, signal.label);
        if (excluded_.matches(signal.label) || excluded_.matches(signal.label + suffix) ||
            excluded_.matches(otherName) || excluded_.matches(otherName + suffix)) {
          continue;
        }
        for (const std::uint32_t owner : signal.owners) {
          if (!isIncluded(side, owner)) continue;
          std::vector<SignalId>& list = groups[getOwnerTrack(side, owner)][side];
          // Each Shape that shows a field counts, so that shared and separate Materials pair.
          if (channel == Channel::fields || list.empty() || list.back() != id) list.push_back(id);
        }
      }
    }
    return groups;
  }

  /// Calls `pair` for the signals that have equal keys, in order, and removes them from `lists`.
  template <class GetKey, class Pair>
  static void pairByKey(SignalLists& lists, const GetKey& getKey, const Pair& pair) {
    std::multimap<std::string, SignalId*> candidates;
    for (SignalId& id : lists[1]) candidates.emplace(getKey(1, id), &id);
    std::erase_if(lists[0], [&](SignalId id) {
      const std::string key = getKey(0, id);
      const auto found = candidates.lower_bound(key);
      if (found == candidates.end() || found->first != key) return false;
      pair(std::array{id, std::exchange(*found->second, invalidIndex)});
      candidates.erase(found);
      return true;
    });
    std::erase(lists[1], invalidIndex);
  }

  /// The value of the signal's field in the other side's node of that name, if it is constant
  /// there.
  [[nodiscard]] std::optional<std::vector<double>> findConstantNamesake(std::size_t side,
                                                                        SignalId id) const {
    const Outline::Signal& signal = getSignal(side, id);
    SceneSide* other = session_.scenes[1 - side];
    if (other == nullptr || signal.channel != Channel::fields) return std::nullopt;
    const std::string path = session_.names.toSide(1 - side, signal.label);
    if (getFieldRole(signal) != "diffuseColor")
      return other->findConstantField(path, signal.fieldName);
    return other->findConstantField(path, "diffuseColor").or_else([&] {
      return other->findConstantField(path, "baseColor");
    });
  }

  /// The constant on the other side that a signal without a partner is compared with.
  SignalId getConstantPartner(std::size_t side, SignalId id) {
    const auto [entry, isNew] = constantPartners_[side].try_emplace(id);
    if (!isNew) return entry->second;
    const Outline::Signal& signal = getSignal(side, id);
    return entry->second = getOutline(1 - side).addConstant(
               signal.channel == Channel::visibility
                   ? std::vector{1.0}
                   : findConstantNamesake(side, id).value_or(signal.initialValue));
  }

  void addOwnedTracks(Channel channel) {
    for (auto& [owner, lists] : groupSignals(channel)) {
      std::array<std::set<SignalId>, 2> paired;
      const auto addPair = [&](std::array<SignalId, 2> ids) {
        for (std::size_t side = 0; side < 2; ++side) paired[side].insert(ids[side]);
        const std::size_t leading = session_.getLeadingSide();
        const std::size_t side =
            getOutline(leading).isConstant(ids[leading]) ? 1 - leading : leading;
        const Outline::Signal& signal = getSignal(side, ids[side]);
        addTrack({.channel = channel,
                  .signals = ids,
                  .label = formatSignalLabel(signal),
                  .parent = owner,
                  .isDiscrete = signal.isDiscrete});
      };
      const auto getRole = [&](std::size_t side, SignalId id) {
        return std::string(getFieldRole(getSignal(side, id)));
      };
      if (channel == Channel::fields) {
        pairByKey(
            lists,
            [&](std::size_t side, SignalId id) {
              return getKey(side, id) + '.' + getRole(side, id);
            },
            addPair);
      }
      const auto pairWithConstants = [&](const auto& predicate) {
        for (std::size_t side = 0; side < 2; ++side) {
          std::erase_if(lists[side], [&](SignalId id) {
            if (!predicate(side, id)) return false;
            const SignalId partner = getConstantPartner(side, id);
            addPair(side == 0 ? std::array{id, partner} : std::array{partner, id});
            return true;
          });
        }
      };
      // A ROUTE to another node is a difference, but a renamed node is none.
      pairWithConstants([&](std::size_t side, SignalId id) {
        return findConstantNamesake(side, id).has_value();
      });
      pairByKey(lists, getRole, addPair);
      pairWithConstants([&](std::size_t side, SignalId id) {
        return !paired[side].contains(id) || haveEqualShapeCounts(owner);
      });
    }
  }

  void addMeshTracks() {
    const auto addPair = [&](std::array<SignalId, 2> ids) {
      const std::size_t leading = session_.getLeadingSide();
      addTrack({.channel = Channel::vertices,
                .signals = ids,
                .label = getSignal(leading, ids[leading]).label,
                .isReindexed = session_.isConversion()});
    };
    const bool canMerge = session_.scenes[0] != nullptr && session_.scenes[1] != nullptr;
    std::map<TrackId, SignalLists> groups = groupSignals(Channel::vertices);
    if (canMerge && session_.isConversion()) pairConstantMorphs(groups, addPair);
    // A conversion to or from glTF may split or merge meshes without changing any vertex count.
    const bool needsUnion =
        canMerge && session_.isConversion() && (getOutline(0).isGltf || getOutline(1).isGltf);
    SignalLists remaining;
    for (auto& [owner, lists] : groups) {
      if (!needsUnion) {
        // The label of an unnamed mesh starts with that of its row, which may have been re-paired.
        const auto getName = [&](std::size_t side, SignalId id) {
          const std::string key = getKey(side, id);
          return key.substr(key.rfind('/') + 1) + ' ' + formatSize(side, id);
        };
        // The ordinal of an unnamed mesh depends on the order in the file, so its hash comes first.
        pairByKey(
            lists,
            [&](std::size_t side, SignalId id) {
              return fmt::format("{} {}", removeOrdinals(getName(side, id)),
                                 fmt::join(getSignal(side, id).initialValue, ""));
            },
            addPair);
        pairByKey(lists, getName, addPair);
        pairByKey(
            lists, [&](std::size_t side, SignalId id) { return formatSize(side, id); }, addPair);
      }
      for (std::size_t side = 0; side < 2; ++side) {
        remaining[side].insert(remaining[side].end(), lists[side].begin(), lists[side].end());
      }
    }
    for (std::size_t side = 0; side < 2; ++side) {
      if (remaining[1 - side].empty()) pairWithRigidMeshes(side, remaining, addPair);
    }
    if (canMerge && !remaining[0].empty() && !remaining[1].empty()) {
      addPair({session_.scenes[0]->addMeshUnion(remaining[0]),
               session_.scenes[1]->addMeshUnion(remaining[1])});
      return;
    }
    pairByKey(remaining, [](std::size_t, SignalId) { return std::string(); }, addPair);
    for (std::size_t side = 0; side < 2; ++side) {
      for (const SignalId id : remaining[side]) {
        session_.unpaired[side].push_back(getSignal(side, id).label);
      }
    }
  }

  [[nodiscard]] std::string formatSize(std::size_t side, SignalId id) const {
    return std::to_string(getSignal(side, id).vertexCount);
  }

  /// A conversion makes a mesh rigid if its morph weights or driven points never change. Pairs such
  /// meshes, where a row has them on one side alone, and removes them from `groups`.
  template <class Pair>
  void pairConstantMorphs(std::map<TrackId, SignalLists>& groups, const Pair& pair) {
    for (std::size_t side = 0; side < 2; ++side) {
      const auto listMorphs = [&](std::size_t own, const SignalLists& lists) {
        return lists[own] | std::views::filter([&](SignalId id) {
                 return !session_.scenes[own]->isSkinned(id);
               }) |
               std::ranges::to<std::vector>();
      };
      SignalLists morphs;
      for (const auto& [owner, lists] : groups) {
        if (listMorphs(1 - side, lists).empty()) morphs[side].append_range(listMorphs(side, lists));
      }
      std::set<SignalId> paired;
      pairWithRigidMeshes(side, morphs, [&](std::array<SignalId, 2> ids) {
        paired.insert(ids[side]);
        pair(ids);
      });
      for (auto& [owner, lists] : groups) {
        std::erase_if(lists[side], [&](SignalId id) { return paired.contains(id); });
      }
    }
  }

  /// Pairs the meshes that deform on `side` alone with rigid meshes of the same rows.
  template <class Pair>
  void pairWithRigidMeshes(std::size_t side, SignalLists& remaining, const Pair& pair) {
    SceneSide* other = session_.scenes[1 - side];
    if (other == nullptr || remaining[side].empty()) return;
    const auto getOwner = [&](std::size_t ownSide, SignalId id) {
      return getOwnerTrack(ownSide, getSignal(ownSide, id).owners.front());
    };
    std::set<TrackId> owners;
    for (const SignalId id : remaining[side]) owners.insert(getOwner(side, id));
    remaining[1 - side] = other->addRigidMeshes(
        [&](RowId row) { return owners.contains(getOwnerTrack(1 - side, row)); });
    pairByKey(remaining, [&](std::size_t own, SignalId id) { return getKey(own, id); }, pair);
    pairByKey(
        remaining, [&](std::size_t own, SignalId id) { return std::to_string(getOwner(own, id)); },
        pair);
    remaining[1 - side].clear();
  }

  Session& session_;
  const RowPartners& partners_;
  GlobSet excluded_;
  std::array<std::vector<RowInfo>, 2> rows_;
  std::set<std::array<SignalId, 2>> pairedSignals_;
  std::array<std::unordered_map<SignalId, SignalId>, 2> constantPartners_;
};

}  // namespace

void buildTracks(Session& session, const RowPartners& partners) {
  TrackBuilder(session, partners).build();
}

}  // namespace orrery
