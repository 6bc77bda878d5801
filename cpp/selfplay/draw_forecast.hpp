// Tells quickly which moves of a game would draw it.
#pragma once

#include <algorithm>
#include <vector>

#include "board/game.hpp"

namespace kingme {

template <class G> class DrawForecast {
  public:
    // To be called at every ply of the game. Returns whether any move from here may draw.
    KINGME_INLINE bool update(const Game& game) {
        if (game.quiet_plies() == 0) {
            twice_.clear();
        } else if (repetitions(&game.plies().back()) > 0) {
            twice_.push_back(game.position());
        }
        return !twice_.empty() || game.plies().back().plies_left<G>(game.rules()) <= 1;
    }

    KINGME_INLINE bool is_drawn(const Ply& next, const Rules& rules) const {
        return next.plies_left<G>(rules) <= 0 ||
               std::ranges::find(twice_, next.position) != twice_.end();
    }

  private:
    std::vector<Position> twice_; // the positions that have come twice, and could come again
};

} // namespace kingme
