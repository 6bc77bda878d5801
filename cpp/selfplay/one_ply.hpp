// The textbook's player: one ply of plain minimax over the six features, in English checkers.
// It is the default for training, and about twice as fast as the general search at this one job.
#pragma once

#include <algorithm>
#include <cstdint>
#include <limits>

#include "eval/feature_block.hpp"
#include "search/worker.hpp"
#include "selfplay/draw_forecast.hpp"

namespace kingme {

class OnePly {
  public:
    explicit OnePly(const Linear& model) : model_(model) { found_.pv.resize(1); }

    // To be called at every ply of a game, since it keeps track of the repetitions.
    KINGME_INLINE const Found& search(const Game& game, Random& random) {
        const Rules& rules = model_.rules();
        const Ply now = game.plies().back();
        const bool may_draw = draws_.update(game);
        MoveList moves;
        english::for_each_move(now.position, rules, [&](Move move) KINGME_INLINE_LAMBDA {
            block_.set(moves.size(), after<English>(now.position, move, rules));
            moves.add(move);
        });
        block_.find_threats(moves.size(), rules);

        // A move's score, then random bits that break ties, then its place in the list.
        std::int64_t best = std::numeric_limits<std::int64_t>::min();
        for (int i = 0; i < moves.size(); ++i) {
            Score score = sign_of(now.position.side) * model_.score_of(block_.features(i, rules));
            if (!can_move<English>(block_.position(i, opponent(now.position.side)), rules)) {
                score = win_score - 1;
            } else if (may_draw && draws_.is_drawn(now.after<English>(moves[i], rules), rules)) {
                score = 0;
            }
            const auto tie_break = static_cast<std::int64_t>(random.next() & 0xFFFFFF00);
            best = std::max(best, (score * (std::int64_t{1} << 32)) + tie_break + i);
        }

        const auto chosen = static_cast<int>(best & 255);
        const Ply next = now.after<English>(moves[chosen], rules);
        const bool won = is_decided(static_cast<Score>(best >> 32));
        found_.pv[0] = moves[chosen];
        found_.leaf_is_estimate = !won && !(may_draw && draws_.is_drawn(next, rules));
        found_.value = won ? sign_of(now.position.side) * win_value : 0;
        if (found_.leaf_is_estimate) {
            found_.value = model_.value_of(block_.features(chosen, rules));
        }
        return found_;
    }

  private:
    FeatureBlock block_;
    const Linear& model_;
    DrawForecast<English> draws_;
    Found found_;
};

} // namespace kingme
