// Plays a batch of games side by side, for players that the core cannot run itself. Each ply of
// the whole batch costs one call to them.
#pragma once

#include <cstdint>
#include <functional>
#include <span>
#include <vector>

#include "selfplay/traces.hpp"

namespace kingme {

struct OutsidePlayers {
    // The value of each of these positions, from Black's side.
    std::function<std::vector<double>(std::vector<Packed>)> learner;
    // Whether the learner takes a move that wins at once, whatever its value. A policy does not.
    bool sees_wins = true;
    // If set, it has the side that the lowest bit of a game's seed names. Given games and a chance
    // from 0 to 1 for each, it returns each move's place in the list of legal moves.
    std::function<std::vector<std::int64_t>(std::vector<Game>, std::vector<double>)> expert;
};

Traces play_in_lockstep(const Rules& rules, const OutsidePlayers& players, double exploration,
                        std::span<const Packed> starts, std::span<const std::uint64_t> seeds);

} // namespace kingme
