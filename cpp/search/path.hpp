// The positions from the game's last irreversible move down to the node being searched, and the
// best line found from each.
#pragma once

#include <algorithm>
#include <array>
#include <span>
#include <vector>

#include "board/game.hpp"
#include "search/settings.hpp"

namespace kingme {

template <class G> class Path {
  public:
    // `eager`: a position that comes twice within the search is a draw, as either side could
    // repeat it again.
    void begin(const Game& game, bool eager) {
        eager_ = eager;
        const int past = std::min(game.quiet_plies(), max_quiet_plies);
        std::copy(game.plies().end() - past - 1, game.plies().end(), &at(-past));
        at(0).quiet_plies = static_cast<std::int16_t>(past);
        lengths_[0] = 0;
    }

    const Ply& operator[](int ply) const { return at(ply); }
    const Position& position(int ply) const { return at(ply).position; }
    Move arrived_by(int ply) const { return at(ply).arrived_by; }
    int quiet_plies(int ply) const { return at(ply).quiet_plies; }

    KINGME_INLINE const Position& play(int ply, Move move, const Rules& rules) {
        at(ply + 1).template follow<G>(at(ply), move, rules);
        lengths_[ply + 1] = 0;
        return position(ply + 1);
    }

    KINGME_INLINE bool is_drawn(int ply, const Rules& rules) const {
        return draw_by_rule<G>(&at(ply), rules, eager_ ? ply : 0) != Ending::none;
    }

    KINGME_INLINE bool is_fresh(int ply) const { return at(ply).template is_fresh<G>(); }

    // The positions before `ply` that have come twice, and so draw if they come again.
    KINGME_NOINLINE std::vector<Position> repeated(int ply) const {
        std::vector<Position> twice;
        const int first = ply - quiet_plies(ply);
        for (int later = first + 4; later < ply; ++later) {
            for (int earlier = later - 4; earlier >= first; earlier -= 2) {
                if (position(earlier) == position(later) && position(later) != position(ply)) {
                    twice.push_back(position(later));
                }
            }
        }
        return twice;
    }

    // Whether no draw rule can cut short a win of `plies` that was found with no regard to this
    // path. The fastest win repeats no position of its own.
    KINGME_INLINE bool has_room(int ply, int plies, const Rules& rules) const {
        return plies <= at(ply).template plies_left<G>(rules) &&
               (quiet_plies(ply) <= 4 || repeated(ply).empty());
    }

    // The best line from `ply` is `move`, and then the line that was just found after it.
    void extend_line(int ply, Move move) {
        lines_[ply][0] = move;
        std::copy_n(lines_[ply + 1].begin(), lengths_[ply + 1], lines_[ply].begin() + 1);
        lengths_[ply] = lengths_[ply + 1] + 1;
    }

    std::span<const Move> best_line() const {
        return {lines_[0].begin(), lines_[0].begin() + lengths_[0]};
    }

  private:
    Ply& at(int ply) { return plies_[max_quiet_plies + ply]; }
    const Ply& at(int ply) const { return plies_[max_quiet_plies + ply]; }

    bool eager_ = false;
    std::array<Ply, max_quiet_plies + max_ply + 1> plies_{};
    std::array<int, max_ply + 1> lengths_{};
    std::array<std::array<Move, max_ply + 1>, max_ply + 1> lines_{};
};

} // namespace kingme
