// Boards and moves as a reinforcement learner wants them: from the mover's side, with a fixed set
// of numbered actions.
#pragma once

#include <bitset>
#include <cstdint>
#include <optional>

#include "board/movegen.hpp"

namespace kingme {

inline int action_count(const Rules& rules) { return 8 * rules.square_count(); }

// Calls visit(action, move) for each legal move of a position with Black to move.
//
// An action is 4 * (square - 1) + the direction of the first step. Where captures share their first
// hop and part later, all but the first take the next free number from 4 * squares up.
template <class Visit>
KINGME_INLINE void for_each_action(const Position& p, const Rules& rules, Visit visit) {
    const auto numbered = [&](Move move, int step) KINGME_INLINE_LAMBDA {
        return (4 * (rules.square_of(move.from()) - 1)) + (step < 0 ? 2 : 0) + (step & 1);
    };
    std::bitset<std::size_t{4} * max_squares> taken;
    int spare = 4 * rules.square_count();
    for_each_move(p, rules, [&](Move move) KINGME_INLINE_LAMBDA {
        if (move.captured() == 0) {
            visit(numbered(move, move.to() - move.from()), move);
            return;
        }
        const int action = numbered(move, move.step_of_hop(count(move.captured()) - 1));
        visit(taken[action] ? spare++ : action, move);
        taken[action] = true;
    });
}

// The move of `position` that an action names, if any does.
KINGME_INLINE std::optional<Move> move_of(const Position& position, const Rules& rules,
                                          std::int64_t wanted) {
    // Most positions have no capture, and then the action itself spells out the move.
    if (wanted >= 0 && wanted / 4 < rules.square_count() && !can_capture(position, rules)) {
        const auto square = static_cast<int>(wanted / 4);
        const auto direction = static_cast<int>(wanted % 4) ^ (2 * position.side);
        const int from =
            rules.bit_of(position.side == black ? square + 1 : rules.square_count() - square);
        const Move move(from, (from + step_of_direction[direction]) & 63);
        const Bitboard movers = direction < 2 ? down_movers(position) : up_movers(position);
        const bool legal = ((movers >> from) & (position.empty(rules) >> move.to()) & 1) != 0;
        return legal ? std::optional(move) : std::nullopt;
    }
    const Move none(0, 0);
    Move found = none;
    for_each_action(position.for_mover(rules), rules,
                    [&](int action, Move move)
                        KINGME_INLINE_LAMBDA { found = action == wanted ? move : found; });
    if (found == none) {
        return std::nullopt;
    }
    return position.side == white ? found.turned(rules.bit_of(rules.square_count())) : found;
}

// The action that names a legal move of `position`.
inline int action_of(const Position& position, const Rules& rules, Move move) {
    const Move wanted =
        position.side == white ? move.turned(rules.bit_of(rules.square_count())) : move;
    int found = 0;
    for_each_action(position.for_mover(rules), rules,
                    [&](int action, Move other) { found = other == wanted ? action : found; });
    return found;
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
