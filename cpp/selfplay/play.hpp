// Plays batches of games for the performance system.
#pragma once

#include <cstdint>
#include <memory>
#include <span>

#include "search/engine.hpp"
#include "selfplay/traces.hpp"

namespace kingme {

struct PlaySettings {
    Style style;
    Limits limits;
    double exploration = 0; // the chance of a random move
    // Most games are left unfinished after so many quiet plies, or at a value beyond `resign`.
    int patience = quiet_ply_limit;
    double resign = win_value;
    bool record_trees = false;
};

// Each game depends on its start and its seed alone.
Traces play_games(const std::shared_ptr<const Evaluator>& evaluator, const PlaySettings& settings,
                  std::span<const Packed> starts, std::span<const std::uint64_t> seeds,
                  const Interrupt& interrupt);

// The position after `plies` random moves, or the last one before the game ends.
Position random_walk(Position position, const Rules& rules, int plies, Random random);

} // namespace kingme
