// Boards and moves as a reinforcement learner wants them: from the mover's side, with a fixed set
// of numbered actions.
#pragma once

#include <algorithm>
#include <cstdint>
#include <optional>

#include "board/route.hpp"

namespace kingme {

inline int action_count(const Rules& rules) {
    const int squares = rules.square_count();
    return rules.is_english() ? 8 * squares : (squares * squares) + MoveList::capacity;
}

// Calls visit(action, move) for each legal move of a position with Black to move.
//
// In English checkers an action is 4 * (square - 1) + the direction of the first step. In the other
// games it is squares * (origin - 1) + destination - 1. Where captures share that number, all but
// the first take the next free number above all those.
template <class Visit>
KINGME_INLINE void for_each_action(const Position& p, const Rules& rules, Visit visit) {
    const int squares = rules.square_count();
    const auto numbered = [&](Move move, int direction) KINGME_INLINE_LAMBDA {
        const int from = rules.square_of(move.from()) - 1;
        return rules.is_english() ? (4 * from) + direction
                                  : (squares * from) + rules.square_of(move.to()) - 1;
    };
    MoveList captures;
    AnyGame::list_captures(p, rules, captures);
    int spare = (rules.is_english() ? 4 : squares) * squares;
    for (int place = 0; place < captures.size(); ++place) {
        const Move move = captures[place];
        const int action = numbered(move, move.first_direction());
        const bool taken = std::any_of(captures.begin(), captures.begin() + place, [&](Move other) {
            return numbered(other, other.first_direction()) == action;
        });
        visit(taken ? spare++ : action, RoutedMove{move, route_number(captures, place)});
    }
    if (captures.empty() || !rules.forced_capture()) {
        AnyGame::for_each_step(p, rules, [&](Move move) KINGME_INLINE_LAMBDA {
            const int step = move.to() - move.from();
            visit(numbered(move, (step < 0 ? 2 : 0) + (step & 1)), RoutedMove{move});
        });
    }
}

// A move of the position as its mover sees it, as a move of the position itself.
RoutedMove unmirrored(RoutedMove seen, const Position& position, const Rules& rules);

// The move of `position` that an action names, if any does.
KINGME_INLINE std::optional<RoutedMove> move_of(const Position& position, const Rules& rules,
                                                std::int64_t wanted) {
    // Most English positions have no capture, and then the action itself spells out the move.
    if (rules.is_english() && wanted >= 0 && wanted / 4 < rules.square_count() &&
        !English::can_capture(position, rules)) {
        const auto square = static_cast<int>(wanted / 4);
        const auto direction = static_cast<int>(wanted % 4) ^ (2 * position.side);
        const int from =
            rules.bit_of(position.side == black ? square + 1 : rules.square_count() - square);
        const Move move(from, (from + english::step_of_direction[direction]) & 63);
        const Bitboard movers =
            direction < 2 ? english::down_movers(position) : english::up_movers(position);
        const bool legal = ((movers >> from) & (position.empty(rules) >> move.to()) & 1) != 0;
        return legal ? std::optional(RoutedMove{move}) : std::nullopt;
    }
    std::optional<RoutedMove> found;
    for_each_action(position.for_mover(rules), rules,
                    [&](int action, RoutedMove move) KINGME_INLINE_LAMBDA {
                        if (action == wanted) {
                            found = move;
                        }
                    });
    return found && position.side == white ? unmirrored(*found, position, rules) : found;
}

// The action that names a legal move of `position`.
int action_of(const Position& position, const Rules& rules, RoutedMove move);

// The mover's men, its opponent's men, the mover's kings and its opponent's kings.
KINGME_INLINE std::array<std::uint64_t, 4> mover_planes(const Position& position,
                                                        const Rules& rules) {
    const Position p = position.for_mover(rules);
    const std::uint64_t own = rules.compress(p.own);
    const std::uint64_t other = rules.compress(p.other);
    const std::uint64_t kings = rules.compress(p.kings);
    return {own & ~kings, other & ~kings, own & kings, other & kings};
}

} // namespace kingme
