// Plays batches of games for the performance system.
#pragma once

#include <algorithm>
#include <cmath>
#include <cstdint>
#include <memory>
#include <span>

#include "search/engine.hpp"
#include "selfplay/traces.hpp"

namespace kingme {

struct PlaySettings {
    SearchOptions options;
    Limits limits;
    double exploration = 0; // the chance of a random move
    // Most games are left unfinished after so many quiet plies, or at a value beyond `resign`.
    int patience = max_quiet_plies;
    double resign = win_value;
    bool record_trees = false;

    // Without some whole games, nobody would learn to finish one.
    static constexpr double played_out_share = 0.1;

    KINGME_INLINE bool is_dull(const Game& game, double value) const {
        return game.quiet_plies() >= patience || std::min(std::abs(value), win_value) > resign;
    }

    bool is_one_ply() const {
        return limits.depth == 1 && limits.nodes == Limits().nodes && !options.quiescence();
    }

    bool counts_nodes() const { return limits.depth == max_depth; }

    // The table is cleared for every game, so it is no larger than the searches need.
    std::size_t hash_bytes() const {
        const std::uint64_t by_depth = std::uint64_t{1} << std::min(2 * limits.depth, 16);
        return 64 * std::min(by_depth, (std::max<std::uint64_t>(limits.nodes, 64) * 2) - 1);
    }
};

// Each game depends on its start and its seed alone.
Traces play_games(const std::shared_ptr<const Evaluator>& evaluator, const PlaySettings& settings,
                  std::span<const Position> starts, std::span<const std::uint64_t> seeds,
                  const Interrupt& interrupt);

// The position after `plies` random moves, or the last one before the game ends.
Position random_walk(Position position, const Rules& rules, int plies, Random random);

} // namespace kingme
