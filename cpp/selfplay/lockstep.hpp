// Plays a batch of games side by side, for players that the core cannot run itself. Each ply of
// the whole batch costs one call to them.
#pragma once

#include <cstdint>
#include <functional>
#include <span>
#include <vector>

#include "selfplay/play.hpp"

namespace kingme {

struct OutsidePlayers {
    // The learner's values, for play at one ply.
    BatchFunction learner;
    // A policy picks by its scores alone, with no search and no knowledge of how games end.
    bool is_policy = false;
    // If set, it has the side that the lowest bit of a game's seed names. Given games and a chance
    // from 0 to 1 for each, it returns each move's place in the list of legal moves.
    std::function<std::vector<std::int64_t>(std::vector<Game>, std::vector<double>)> expert;
};

Traces play_in_lockstep(const std::shared_ptr<const Evaluator>& evaluator,
                        const PlaySettings& settings, const OutsidePlayers& players,
                        std::span<const Position> starts, std::span<const std::uint64_t> seeds,
                        const Interrupt& interrupt);

} // namespace kingme
