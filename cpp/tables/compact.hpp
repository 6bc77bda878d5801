// Which positions a compact table leaves out, and the runs that the others make.
#pragma once

#include <algorithm>
#include <cstdint>
#include <span>
#include <vector>

#include "tables/pair.hpp"
#include "tables/runs.hpp"

namespace kingme {

// Plain results take two bits each, the first lowest.
KINGME_INLINE Result result_in(std::uint8_t byte, std::uint64_t index) {
    return static_cast<Result>((byte >> (2 * (index % 4))) & 3);
}

constexpr std::uint64_t plain_size(std::uint64_t results) { return (results + 3) / 4; }

// Whether a step leads to a position in which the opponent has no capture, and that passes `test`.
template <class Test>
KINGME_INLINE bool has_safe_step(const Position& p, const Rules& rules, const Test& test) {
    bool found = false;
    AnyGame::for_each_step(p, rules, [&](Move move) KINGME_INLINE_LAMBDA {
        const Position next = p.after(move, rules);
        found = found || (test(next) && !can_capture(next, rules));
    });
    return found;
}

KINGME_INLINE bool follows_a_step(const Position& p, const Rules& rules) {
    bool found = false;
    for_each_step_back<AnyGame>(
        p, rules, [&](const Position&, bool is_legal) KINGME_INLINE_LAMBDA { found |= is_legal; });
    return found;
}

// A crowded board has few moves, so a look at them all is cheap, and one half serves for both.
KINGME_INLINE bool is_half_left_out(const Pair& pair, int half) {
    return pair.rules().forced_capture() && pair.is_crowded() && half == 1;
}

// A short search settles these. Within three steps it comes to a capture, a crowning or a position
// that is stored, so it never goes round in a circle.
KINGME_INLINE bool is_left_out(const Position& p, const Pair& pair, int half) {
    const Rules& rules = pair.rules();
    if (!rules.forced_capture()) {
        return false;
    }
    if (is_half_left_out(pair, half) || can_capture(p, rules)) {
        return true;
    }
    if (pair.is_crowded() && !follows_a_step(p, rules)) {
        return true;
    }
    if (pair.is_crowded() && pair.has_two_halves()) {
        return !has_safe_step(p, rules, [](const Position&) { return true; });
    }
    // A threat is kept only if it can be met with a counter-threat.
    const auto is_threatened = [&](const Position& position) KINGME_INLINE_LAMBDA {
        return can_capture(position.passed(), rules);
    };
    return is_threatened(p) && !has_safe_step(p, rules, is_threatened);
}

// The best that a legal move gives, where result_of(position) is for that position's mover.
template <class Ask>
KINGME_INLINE Result best_result(const Position& p, const Rules& rules, const Ask& result_of) {
    const MoveList moves = legal_moves(p, rules);
    int best = moves.empty() && no_move_wins(rules) ? won : lost;
    for (int i = 0; i < moves.size() && best != won; ++i) {
        best = std::max(best, won - result_of(p.after(moves[i], rules)));
    }
    return static_cast<Result>(best);
}

// The runs of `count` of a pair's plain results, with their ends counted from `first`.
// `forced` has a bit for each position at which a capture must be made, and a spare word.
std::vector<Run> find_runs(const Pair& pair, std::span<const std::uint8_t> plain,
                           std::span<const std::uint64_t> forced, std::uint64_t first,
                           std::uint32_t count);

} // namespace kingme
