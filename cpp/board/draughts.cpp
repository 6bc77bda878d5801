#include "board/draughts.hpp"

#include <algorithm>
#include <stdexcept>
#include <string>

#include "board/capture_walk.hpp"

namespace kingme {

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
