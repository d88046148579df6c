// Determines the tracks of a comparison: which row, field or mesh corresponds to which.
#pragma once

#include "tools/compare/session.hpp"

namespace orrery {

/// For each row of each side, its partner on the other side, or `invalidIndex`.
using RowPartners = std::array<std::vector<std::uint32_t>, 2>;

/// Pairs rows whose labels are equal after --map.
[[nodiscard]] RowPartners pairRowsByLabel(const Session& session);

/// The rows whose labels differ from another row's only in "#N" parts.
[[nodiscard]] std::vector<std::uint32_t> findInterchangeableRows(const Outline& outline);

/// Pairs interchangeable rows by their signatures, and the remaining ones by label, by parent, and
/// in order.
[[nodiscard]] RowPartners pairRowsByMotion(const Session& session,
                                           const std::array<RowSignatures, 2>& signatures,
                                           const Tolerance& tolerance);

/// Sets the tracks and the unpaired labels of `session`, for the rows that its options select.
/// Throws if a glob of --nodes matches no row.
void buildTracks(Session& session, const RowPartners& partners);

}  // namespace orrery
