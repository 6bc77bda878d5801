// The textbook's player: one ply of plain minimax over the six features. It is the default for
// training, and about twice as fast as the general search at this one job.
#pragma once

#include <algorithm>
#include <cstdint>
#include <limits>
#include <vector>

#include "eval/feature_block.hpp"
#include "search/worker.hpp"

namespace kingme {

class OnePly {
  public:
    explicit OnePly(const Linear& model) : model_(model) { found_.pv.resize(1); }

    // To be called at every ply of a game, since it keeps track of the repetitions.
    KINGME_INLINE const Found& search(const Game& game, Random& random) {
        const Rules& rules = model_.rules();
        const Game::Ply now = game.plies().back();
        note_repetition(game);
        const bool may_draw = !twice_.empty() || now.quiet_plies + 1 >= quiet_ply_limit;
        MoveList moves;
        for_each_move(now.position, rules, [&](Move move) KINGME_INLINE_LAMBDA {
            block_.set(moves.size(), now.position.after(move, rules));
            moves.add(move);
        });
        block_.find_threats(moves.size(), rules);

        // A move's score, then random bits that break ties, then its place in the list.
        std::int64_t best = std::numeric_limits<std::int64_t>::min();
        for (int i = 0; i < moves.size(); ++i) {
            Score score = sign_of(now.position.side) * model_.score_of(block_.features(i, rules));
            if (!can_move(block_.position(i, opponent(now.position.side)), rules)) {
                score = win_score - 1;
            } else if (may_draw && is_drawn(now.after(moves[i], rules))) {
                score = 0;
            }
            const auto whim = static_cast<std::int64_t>(random.next() & 0xFFFFFF00);
            best = std::max(best, (score * (std::int64_t{1} << 32)) + whim + i);
        }

        const auto chosen = static_cast<int>(best & 255);
        const Game::Ply next = now.after(moves[chosen], rules);
        const bool won = is_decided(static_cast<Score>(best >> 32));
        found_.pv[0] = moves[chosen];
        found_.leaf_is_estimate = !won && !(may_draw && is_drawn(next));
        found_.value = won ? sign_of(now.position.side) * win_value : 0;
        if (found_.leaf_is_estimate) {
            found_.value = model_.value_of(block_.features(chosen, rules));
        }
        return found_;
    }

  private:
    KINGME_INLINE void note_repetition(const Game& game) {
        if (game.quiet_plies() == 0) {
            twice_.clear();
        } else if (game.repetitions() > 0) {
            twice_.push_back(game.position());
        }
    }

    KINGME_INLINE bool is_drawn(const Game::Ply& next) const {
        return next.quiet_plies >= quiet_ply_limit ||
               std::ranges::find(twice_, next.position) != twice_.end();
    }

    FeatureBlock block_;
    const Linear& model_;
    std::vector<Position> twice_; // the positions that have come twice, and could come again
    Found found_;
};

} // namespace kingme
