// The six features of many English positions at once. Nearly every threat is a single jump, and
// those are found in one loop without branches, which vectorises.
#pragma once

#include <array>

#include "eval/features.hpp"

namespace kingme {

class FeatureBlock {
  public:
    static constexpr int capacity = MoveList::capacity;

    KINGME_INLINE void set(int i, const Position& position) {
        blacks_[i] = position.pieces(black);
        whites_[i] = position.pieces(white);
        kings_[i] = position.kings;
    }

    // To be called between setting the first `size` positions and asking for their features.
    KINGME_INLINE void find_threats(int size, const Rules& given) {
        const Rules rules = given; // a copy, which the stores below cannot change
        for (int first = 0; first < size; first += lanes) {
            for (int i = first; i < first + lanes; ++i) {
                const Position by_black = position(i, black);
                const Position by_white = by_black.passed();
                const english::Steps black_jumps = english::first_jumps(by_black, rules);
                const english::Steps white_jumps = english::first_jumps(by_white, rules);
                prey_[i] = english::prey_of(black_jumps) | english::prey_of(white_jumps);
                const english::Steps more = english::second_jumps(by_black, rules, black_jumps);
                const english::Steps others = english::second_jumps(by_white, rules, white_jumps);
                longer_[i] = more.down | more.up | others.down | others.up;
            }
        }
    }

    KINGME_INLINE Features features(int i, const Rules& rules) const {
        const Position p = position(i, black);
        return longer_[i] == 0 ? count_features(p, prey_[i] & p.other, prey_[i] & p.own)
                               : mover_features<English>(p, rules);
    }

    KINGME_INLINE Position position(int i, Side side) const {
        return Position::of(blacks_[i], whites_[i], kings_[i], side);
    }

  private:
    static constexpr int lanes = 8;
    static_assert(capacity % lanes == 0);
    using Column = std::array<Bitboard, capacity>;

    alignas(64) Column blacks_{};
    alignas(64) Column whites_{};
    alignas(64) Column kings_{};
    alignas(64) Column prey_{};
    alignas(64) Column longer_{};
};

} // namespace kingme
