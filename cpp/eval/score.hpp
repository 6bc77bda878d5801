// Inside the search, scores are integers from the mover's side. Values, which users see, are
// real numbers from Black's side on the scale of -100 to 100.
#pragma once

#include <cstdint>
#include <limits>
#include <optional>

#include "board/game.hpp"

namespace kingme {

using Score = std::int32_t;

inline constexpr Score max_estimate = 1 << 29;
// Above every evaluator's score lie the tables' wins that a draw rule might yet cut short.
inline constexpr Score max_evaluation = max_estimate - 1024;
// A win in n plies scores win_score - n, above every estimate.
inline constexpr Score win_score = max_estimate + 1000;
inline constexpr Score infinite_score = win_score + 1;

inline constexpr double win_value = 100;

constexpr bool is_decided(Score score) { return score > max_estimate || score < -max_estimate; }

constexpr int plies_to_end(Score decided) { return win_score - (decided < 0 ? -decided : decided); }

// Turns Black's view into this side's, and back.
constexpr int sign_of(Side side) { return 1 - (2 * side); }

// The score of the side to move when it has no move, `ply` plies from the root.
template <class G = AnyGame> KINGME_INLINE Score final_score(const Rules& rules, int ply) {
    return no_move_wins<G>(rules) ? win_score - ply : ply - win_score;
}

// From Black's side, and NaN while the game goes on.
template <class G = AnyGame> KINGME_INLINE float result_of(const Game& game) {
    const Ending ending = game.ending<G>();
    if (ending == Ending::none) {
        return std::numeric_limits<float>::quiet_NaN();
    }
    const std::optional<Side> winner = game.winner(ending);
    return winner ? static_cast<float>(sign_of(*winner) * win_value) : 0;
}

} // namespace kingme
