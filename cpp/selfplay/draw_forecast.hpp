// Tells quickly which moves of a game would draw it.
#pragma once

#include <algorithm>
#include <vector>

#include "board/game.hpp"

namespace kingme {

class DrawForecast {
  public:
    // To be called at every ply of the game. Returns whether any move from here may draw.
    KINGME_INLINE bool update(const Game& game) {
        if (game.quiet_plies() == 0) {
            twice_.clear();
        } else if (game.repetitions() > 0) {
            twice_.push_back(game.position());
        }
        return !twice_.empty() || game.quiet_plies() + 1 >= quiet_ply_limit;
    }

    KINGME_INLINE bool is_drawn(const Game::Ply& next) const {
        return next.quiet_plies >= quiet_ply_limit ||
               std::ranges::find(twice_, next.position) != twice_.end();
    }

  private:
    std::vector<Position> twice_; // the positions that have come twice, and could come again
};

} // namespace kingme
