#pragma once

#include <cstdint>
#include <limits>

#include "board/rules.hpp"

namespace kingme {

inline constexpr int max_depth = 100;
inline constexpr int max_ply = 127;

struct Limits {
    int depth = max_depth; // 0: only the captures are played out
    std::uint64_t nodes = std::numeric_limits<std::uint64_t>::max();
    double seconds = std::numeric_limits<double>::infinity();
    // If set, the time to aim for. The search then stops early on an easy move, and goes on
    // toward `seconds` on a hard one.
    double aim = 0;
};

// Every tuned number of the search. Margins are in hundredths of a man, and reductions in
// hundredths of a ply. An offer is a move that lets the opponent capture.
struct Tuning {
    int aspiration_window = 6; // 0: none
    int futility_depth = 6;    // up to this depth, an estimate far from the window ends a node
    int futility_below = 6;    // how far, at depth 1
    int futility_above = 10;
    int futility_margin = 16; // more, for each further ply
    int shot_margin = 0;      // up to this for each ply, a node below the window tries its offers
    int threat_margin = 11;   // more above the window, if the opponent threatens to capture
    int probcut_depth = 7;    // ProbCut: from here, so does a shallow search well above the window
    int probcut_margin = 10;
    int probcut_margin_per_ply = 1;
    int probcut_share = 40;      // per cent of the depth
    int probcut_whole_depth = 8; // from this depth, that search must look at moves
    int reduction_base = 40;
    int reduction_scale = 68;    // times log(depth) log(move number)
    int reduction_history = 120; // for the worst possible history
    int reduction_offer = 10;
    int reduction_behind = 160; // for each man by which the estimate is below the window
    int reduction_keeps = 3;    // no move is reduced to fewer plies than this
    int unhashed_depth = 4;     // from this depth, a node with no stored move loses a ply
    int offer_penalty = 20000;  // in move ordering, in units of history
    int fade_from = 16;         // quiet plies after which estimates shrink toward the draw

    // Men that capture backward make for long shots, which English margins would cut off.
    static Tuning for_rules(const Rules& rules) {
        if (!rules.variant().men_capture_backward) {
            return {};
        }
        return {.futility_depth = 9,
                .futility_below = 10,
                .futility_above = 16,
                .futility_margin = 32,
                .shot_margin = 90,
                .threat_margin = 16,
                .probcut_margin = 16,
                .reduction_behind = 40,
                .reduction_keeps = 4,
                .offer_penalty = 0};
    }
};

struct SearchOptions {
    // Off, the search returns the plain minimax value, and `pruning` is off too.
    bool extensions = true;
    // Reductions and forward pruning.
    bool pruning = true;
    Tuning tuning;
    // For an evaluator that knows quiet positions alone: captures are played out in any case.
    bool quiet_evaluator = false;

    bool quiescence() const { return extensions || quiet_evaluator; }
};

} // namespace kingme
