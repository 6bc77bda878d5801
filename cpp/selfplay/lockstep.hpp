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
    // A score for each of these positions, for the side that has just moved.
    std::function<std::vector<double>(std::vector<Packed>)> learner;
    // If set, it has the side that the lowest bit of a game's seed names. Given games and a chance
    // from 0 to 1 for each, it returns each move's place in the list of legal moves.
    std::function<std::vector<std::int64_t>(std::vector<Game>, std::vector<double>)> expert;
};

Traces play_in_lockstep(const Rules& rules, const OutsidePlayers& players, double exploration,
                        std::span<const Packed> starts, std::span<const std::uint64_t> seeds);

} // namespace kingme
