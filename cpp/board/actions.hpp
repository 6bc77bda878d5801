// Boards and moves as a reinforcement learner wants them: from the mover's side, with a fixed set
// of numbered actions.
#pragma once

#include <bitset>
#include <cstdint>

#include "board/movegen.hpp"

namespace kingme {

inline int action_count(const Rules& rules) { return 8 * rules.square_count(); }

// Calls visit(action, move) for each legal move of a position with Black to move.
//
// An action is 4 * (square - 1) + the direction of the first step. Where captures share their first
// hop and part later, all but the first take the next free number from 4 * squares up.
template <class Visit>
KINGME_INLINE void for_each_action(const Position& p, const Rules& rules, Visit visit) {
    std::bitset<std::size_t{4} * max_squares> taken;
    int spare = 4 * rules.square_count();
    for_each_move(p, rules, [&](Move move) KINGME_INLINE_LAMBDA {
        const int step = move.captured() == 0 ? move.to() - move.from()
                                              : move.step_of_hop(count(move.captured()) - 1);
        const int action =
            (4 * (rules.square_of(move.from()) - 1)) + (step < 0 ? 2 : 0) + (step & 1);
        visit(taken[action] ? spare++ : action, move);
        taken[action] = true;
    });
}

// The mover's men, its opponent's men, the mover's kings and its opponent's kings.
KINGME_INLINE std::array<std::uint32_t, 4> mover_planes(const Position& position,
                                                        const Rules& rules) {
    const Position p = position.for_mover(rules);
    const std::uint32_t own = rules.compress(p.own);
    const std::uint32_t other = rules.compress(p.other);
    const std::uint32_t kings = rules.compress(p.kings);
    return {own & ~kings, other & ~kings, own & kings, other & kings};
}

} // namespace kingme
