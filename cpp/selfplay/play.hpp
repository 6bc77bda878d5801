// Plays batches of games for the performance system, and records what a critic may want.
#pragma once

#include <cstdint>
#include <memory>
#include <span>
#include <vector>

#include "board/packed.hpp"
#include "search/engine.hpp"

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

// Values are from Black's side. NaN means that there is none.
struct Traces {
    // One row for each ply.
    std::vector<Packed> boards;
    std::vector<Packed> successors;       // after the best move, whether or not it was played
    std::vector<float> successor_results; // if the best move ends the game
    std::vector<Packed> leaves;           // where the best line ends
    std::vector<float> values;            // by the search
    std::vector<std::uint8_t> leaf_is_estimate;
    std::vector<std::uint8_t> explored; // another move than the best was played

    // One row for each game.
    std::vector<std::int64_t> lengths;
    std::vector<Packed> finals;
    std::vector<float> results;

    // One row for each inner node of the searches, if those were recorded.
    std::vector<Packed> tree_boards;
    std::vector<float> tree_values;
    std::vector<std::int8_t> tree_bounds; // 1: at least this value, -1: at most, 0: exactly
};

// From Black's side, and NaN while the game goes on.
float result_of(const Game& game);

// Each game depends on its start and its seed alone.
Traces play_games(const std::shared_ptr<const Evaluator>& evaluator, const PlaySettings& settings,
                  std::span<const Packed> starts, std::span<const std::uint64_t> seeds,
                  const Interrupt& interrupt);

// The position after `plies` random moves, or the last one before the game ends.
Position random_walk(Position position, const Rules& rules, int plies, Random random);

} // namespace kingme
