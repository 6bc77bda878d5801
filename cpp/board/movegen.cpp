#include "board/movegen.hpp"

namespace kingme {

bool AnyGame::draughts_can_capture(const Position& p, const Rules& rules) {
    return Draughts::can_capture(p, rules);
}

int AnyGame::draughts_steps(const Position& p, const Rules& rules) {
    return run_fast([&]() KINGME_INLINE_LAMBDA { return Draughts::count_steps(p, rules); });
}

void AnyGame::draughts_captures(const Position& p, const Rules& rules, MoveList& moves) {
    Draughts::list_captures(p, rules, moves);
}

Bitboard AnyGame::draughts_threatened(const Position& p, const Rules& rules) {
    return Draughts::threatened(p, rules);
}

} // namespace kingme
