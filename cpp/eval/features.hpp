// The textbook's six features.
#pragma once

#include <array>

#include "board/movegen.hpp"

namespace kingme {

KINGME_INLINE Bitboard prey_of(Steps jumps) { return along(jumps.down | jumps.up, 1); }

// The pieces that some capture by the side to move would take, later hops included. A flood
// finds the same pieces as the routes do, because a piece can be jumped along one diagonal only.
KINGME_INLINE Bitboard threatened(const Position& p, const Rules& rules) {
    const Bitboard empty = p.empty(rules);
    const Bitboard down = men_move_down(p.side);
    const Steps first = first_jumps(p, rules);
    if (!first.any() || !second_jumps(p, rules, first).any()) {
        return prey_of(first);
    }
    Bitboard taken = 0;
    for (Bitboard men = p.own & ~p.kings; men != 0;) {
        const Steps jumps = jumps_of(men & down, men & ~down, p.other, empty);
        taken |= prey_of(jumps);
        men = landings(jumps);
    }
    Bitboard seen = 0;
    for (Bitboard kings = p.own & p.kings; kings != 0;) {
        const Steps jumps = jumps_of(kings, kings, p.other, empty);
        taken |= prey_of(jumps);
        seen |= kings;
        kings = landings(jumps) & ~seen;
    }
    return taken;
}

inline constexpr int feature_count = 6;
using Features = std::array<int, feature_count>;

// Pieces, kings and pieces threatened: in each pair the mover's count, then its opponent's.
KINGME_INLINE Features count_features(const Position& p, Bitboard by_own, Bitboard by_other) {
    return {count(p.own),  count(p.other), count(p.own & p.kings), count(p.other & p.kings),
            count(by_own), count(by_other)};
}

KINGME_INLINE Features mover_features(const Position& p, const Rules& rules) {
    return count_features(p, threatened(p, rules), threatened(p.passed(), rules));
}

// The same, with Black's count first in each pair.
KINGME_INLINE Features features(const Position& p, const Rules& rules) {
    return mover_features(Position::of(p.pieces(black), p.pieces(white), p.kings, black), rules);
}

} // namespace kingme
