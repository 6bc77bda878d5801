// A position with its history, which the draw rules need.
#pragma once

#include <algorithm>
#include <cstdint>
#include <optional>
#include <vector>

#include "board/draws.hpp"

namespace kingme {

class Game {
  public:
    Game(const Rules& rules, const Position& start) : rules_(rules) { restart(start); }

    void restart(const Position& start) { plies_.assign(1, Ply::first(start, rules_)); }

    const Rules& rules() const { return rules_; }
    const std::vector<Ply>& plies() const { return plies_; }
    const Position& position() const { return plies_.back().position; }
    int quiet_plies() const { return plies_.back().quiet_plies; }

    // `move` must be legal.
    template <class G = AnyGame> KINGME_INLINE void push(Move move) {
        Ply& next = plies_.emplace_back();
        next.follow<G>(plies_[plies_.size() - 2], move, rules_);
        // A game may go on past a draw that nobody claims, so the count must not overflow.
        next.quiet_plies = std::min(next.quiet_plies, Ply::no_countdown);
    }

    void push(RoutedMove move) {
        push(move.move);
        plies_.back().route = move.route;
    }

    // There must be a move to take back.
    RoutedMove pop() {
        const RoutedMove move{plies_.back().arrived_by, plies_.back().route};
        plies_.pop_back();
        return move;
    }

    template <class G = AnyGame> KINGME_INLINE Ending ending() const {
        return can_move<G>(position(), rules_) ? draw_by_rule<G>(&plies_.back(), rules_)
                                               : Ending::no_moves;
    }

    // Who has won a game that has this ending, if anyone has.
    std::optional<Side> winner(Ending ending) const {
        const Side side = no_move_wins(rules_) ? position().side : opponent(position().side);
        return ending == Ending::no_moves ? std::optional(side) : std::nullopt;
    }

  private:
    Rules rules_;
    std::vector<Ply> plies_;
};

} // namespace kingme
