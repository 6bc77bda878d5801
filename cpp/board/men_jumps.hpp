// The first jumps of all the men at once, under any variant's rules. The rules become masks, so
// that there are no branches and a loop over positions vectorises.
#pragma once

#include <array>

#include "board/position.hpp"

namespace kingme {

KINGME_INLINE constexpr Bitboard all_if(bool holds) { return holds ? ~Bitboard{0} : 0; }

// For each direction, where the men land that can jump that way.
struct Jumps {
    std::array<Bitboard, 4> landings;

    KINGME_INLINE Bitboard all() const {
        return landings[0] | landings[1] | landings[2] | landings[3];
    }

    // For a square that one jump alone reaches.
    KINGME_INLINE int direction_to(int square) const {
        return static_cast<int>((((landings[1] | landings[3]) >> square) & 1) +
                                (2 * (((landings[2] | landings[3]) >> square) & 1)));
    }
};

class MenJumps {
  public:
    KINGME_INLINE MenJumps(const Rules& rules, Side side)
        : step_(rules.step(0)), spared_(all_if(!rules.variant().men_capture_kings)),
          below_(rules.board() & all_if(rules.variant().men_capture_backward || side == black)),
          above_(rules.board() & all_if(rules.variant().men_capture_backward || side == white)),
          by_length_(all_if(rules.variant().priority == Priority::most_pieces)),
          crowning_(rules.crowning(side)) {}

    KINGME_INLINE Jumps first(const Position& p) const {
        const Bitboard men = p.own & ~p.kings;
        return hop(p, {{men, men, men, men}});
    }

    KINGME_INLINE Jumps next(const Position& p, const Jumps& jumps) const {
        const auto& [a, b, c, d] = jumps.landings; // a jump cannot be followed by its reverse
        return hop(p, {{a | b | d, a | b | c, b | c | d, a | c | d}});
    }

    // Not 0 unless the legal captures by men are just the `second` jumps, one for each route, or
    // the `first` if there are none.
    KINGME_INLINE Bitboard complications(const Position& p, const Jumps& first,
                                         const Jumps& second) const {
        const auto& [a, b, c, d] = first.landings;
        const Bitboard reached_twice = (a & b) | (c & d) | ((a | b) & (c | d));
        const Bitboard longer = next(p, second).all() | (reached_twice & all_if(second.all() != 0));
        const Bitboard prey = ((a | (b >> 1)) >> step_) | ((c | (d << 1)) << step_);
        const Bitboard unequal = second.all() | (prey & p.kings) | (first.all() & crowning_);
        return (longer & by_length_) | (unequal & ~by_length_);
    }

  private:
    // One jump, from a set of squares for each direction.
    KINGME_INLINE Jumps hop(const Position& p, const Jumps& from) const {
        const Bitboard prey = p.other & ~(p.kings & spared_);
        const Bitboard below = below_ & ~(p.own | p.other);
        const Bitboard above = above_ & ~(p.own | p.other);
        const int a = step_;
        const int b = step_ + 1;
        return {{(((from.landings[0] << a) & prey) << a) & below,
                 (((from.landings[1] << b) & prey) << b) & below,
                 (((from.landings[2] >> a) & prey) >> a) & above,
                 (((from.landings[3] >> b) & prey) >> b) & above}};
    }

    int step_;
    Bitboard spared_;
    Bitboard below_;
    Bitboard above_;
    Bitboard by_length_;
    Bitboard crowning_;
};

} // namespace kingme
