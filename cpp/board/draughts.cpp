#include "board/draughts.hpp"

#include <algorithm>
#include <stdexcept>
#include <string>

#include "board/capture_walk.hpp"

namespace kingme {

Bitboard Draughts::king_landings(Bitboard kings, Bitboard prey, Bitboard empty,
                                 const Rules& rules) {
    const Bitboard passable = rules.variant().kings_fly ? empty : 0;
    Bitboard landings = 0;
    for (int direction = 0; direction < 4; ++direction) {
        const int step = rules.step(direction);
        // A Kogge-Stone fill: up to 7 squares in three steps, with no branches.
        Bitboard reached = kings;
        Bitboard open = passable;
        for (int span = 1; span <= 4; span *= 2) {
            reached |= stepped(reached, span * step) & open;
            open &= stepped(open, span * step);
        }
        landings |= stepped(stepped(reached, step) & prey, step);
    }
    return landings & empty;
}

void Draughts::walk_captures(const Position& p, const Rules& rules, Bitboard starts,
                             MoveList& moves, RouteCounts* routes) {
    const int room = MoveList::capacity - (rules.forced_capture() ? 0 : count_steps(p, rules));
    std::uint64_t highest = 0;
    bool overflows = false;
    auto finish = [&](Move move, std::uint64_t priority, std::span<const std::uint8_t> /*route*/) {
        if (priority < highest) {
            return;
        }
        if (priority > highest) {
            highest = priority;
            overflows = false;
            moves.clear();
        }
        const auto place = static_cast<int>(std::ranges::find(moves, move) - moves.begin());
        if (place == room) {
            overflows = true;
            return;
        }
        if (routes != nullptr) {
            (*routes)[place] = place == moves.size() ? 1 : (*routes)[place] + 1;
        }
        if (place == moves.size()) {
            moves.add(move);
        }
    };
    while (starts != 0) {
        CaptureWalk(p, rules, pop_lowest(starts), finish).run();
    }
    if (overflows) {
        throw std::length_error("a position is over the limit of " +
                                std::to_string(MoveList::capacity) + " moves");
    }
}

} // namespace kingme
