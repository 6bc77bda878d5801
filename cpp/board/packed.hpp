// The form in which positions cross to arrays and files.
#pragma once

#include <cstdint>

#include "board/position.hpp"

namespace kingme {

// Square n is bit n - 1 of each set. `turn` is 0 for Black and 1 for White.
struct Packed {
    std::uint32_t blacks;
    std::uint32_t whites;
    std::uint32_t kings;
    std::uint32_t turn;
};

KINGME_INLINE Packed pack(const Position& p, const Rules& rules) {
    return {rules.compress(p.pieces(black)), rules.compress(p.pieces(white)),
            rules.compress(p.kings), p.side};
}

// Throws std::invalid_argument with the reason why `packed` is no position.
[[noreturn]] void reject(const Packed& packed, const Rules& rules);

KINGME_INLINE Position unpack(const Packed& packed, const Rules& rules) {
    const Bitboard blacks = rules.expand(packed.blacks);
    const Bitboard whites = rules.expand(packed.whites);
    const Bitboard kings = rules.expand(packed.kings);
    const Bitboard off_board =
        Bitboard{packed.blacks | packed.whites | packed.kings} >> rules.square_count();
    const Bitboard uncrowned =
        ((blacks & rules.crowning(black)) | (whites & rules.crowning(white))) & ~kings;
    const Bitboard stray_kings = rules.kings() ? kings & ~(blacks | whites) : kings;
    if ((off_board | (blacks & whites) | uncrowned | stray_kings | (packed.turn >> 1)) != 0) {
        reject(packed, rules);
    }
    return Position::of(blacks, whites, kings, static_cast<Side>(packed.turn));
}

} // namespace kingme
