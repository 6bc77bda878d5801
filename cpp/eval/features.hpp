// The textbook's six features.
#pragma once

#include <array>

#include "board/movegen.hpp"

namespace kingme {

inline constexpr int feature_count = 6;
using Features = std::array<int, feature_count>;

// Pieces, kings and pieces threatened: in each pair the mover's count, then its opponent's.
KINGME_INLINE Features count_features(const Position& p, Bitboard by_own, Bitboard by_other) {
    return {count(p.own),  count(p.other), count(p.own & p.kings), count(p.other & p.kings),
            count(by_own), count(by_other)};
}

template <class G = AnyGame>
KINGME_INLINE Features mover_features(const Position& p, const Rules& rules) {
    return count_features(p, G::threatened(p, rules), G::threatened(p.passed(), rules));
}

// The same, with Black's count first in each pair.
template <class G = AnyGame>
KINGME_INLINE Features features(const Position& p, const Rules& rules) {
    return mover_features<G>(Position::of(p.pieces(black), p.pieces(white), p.kings, black), rules);
}

} // namespace kingme
