// Which quiet moves have caused cut-offs: by themselves, and in answer to the move before.
#pragma once

#include <algorithm>
#include <array>
#include <cstdint>
#include <cstdlib>

#include "board/move.hpp"
#include "board/rules.hpp"

namespace kingme {

template <class G> class History {
  public:
    static constexpr int limit = 1 << 14;

    // Numbers the steps on the board. Captures share these numbers, which does no harm.
    static int step_of(Move move) {
        return ((move.from() + move.to()) * 2) + static_cast<int>(move.to() > move.from());
    }

    void clear() {
        if (used_) {
            // Row by row, since a whole empty History would not fit on a small stack.
            for (const Side side : {black, white}) {
                alone_[side].fill({});
                answers_[side].fill({});
            }
            used_ = false;
        }
    }

    // `offer` is 1 for a move that lets the opponent capture, and 0 for others.
    KINGME_INLINE int rating(Side side, int previous, Move move, int offer) const {
        return alone_[side][offer][step_of(move)] + answers_[side][previous][step_of(move)];
    }

    KINGME_INLINE void update(Side side, int previous, Move move, int offer, int bonus) {
        nudge(alone_[side][offer][step_of(move)], bonus);
        nudge(answers_[side][previous][step_of(move)], bonus);
        used_ = true;
    }

    static int bonus_for(int depth) { return std::min(160 * depth, 1600); }

  private:
    static constexpr int steps = 4 * G::bit_count;
    using Table = std::array<std::int16_t, steps>;

    static void nudge(std::int16_t& entry, int bonus) {
        entry = static_cast<std::int16_t>(entry + bonus - (entry * std::abs(bonus) / limit));
    }

    std::array<std::array<Table, 2>, 2> alone_{};
    std::array<std::array<Table, steps>, 2> answers_{};
    bool used_ = false;
};

} // namespace kingme
