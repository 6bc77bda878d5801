// A position with its history, which the draw rules need.
#pragma once

#include <cstdint>
#include <optional>
#include <vector>

#include "board/movegen.hpp"

namespace kingme {

enum class Ending : std::uint8_t { none, no_moves, repetition, no_progress };

class Game {
  public:
    struct Ply {
        Position position;
        Move arrived_by;
        int quiet_plies; // since the last capture or man's move

        KINGME_INLINE Ply after(Move move, const Rules& rules) const {
            return {position.after(move, rules), move,
                    position.is_progress(move) ? 0 : quiet_plies + 1};
        }
    };

    Game(const Rules& rules, const Position& start) : rules_(rules) { restart(start); }

    void restart(const Position& start) { plies_.assign(1, {start, Move(0, 0), 0}); }

    const Rules& rules() const { return rules_; }
    const std::vector<Ply>& plies() const { return plies_; }
    const Position& position() const { return plies_.back().position; }
    int quiet_plies() const { return plies_.back().quiet_plies; }

    // `move` must be legal.
    void push(Move move) { plies_.push_back(plies_.back().after(move, rules_)); }

    // There must be a move to take back.
    Move pop() {
        const Move move = plies_.back().arrived_by;
        plies_.pop_back();
        return move;
    }

    // How many times this position has come before.
    KINGME_INLINE int repetitions() const {
        int earlier = 0;
        for (int back = 4; back <= quiet_plies(); back += 2) {
            earlier += plies_[plies_.size() - 1 - back].position == position() ? 1 : 0;
        }
        return earlier;
    }

    KINGME_INLINE Ending ending() const {
        if (!can_move(position(), rules_)) {
            return Ending::no_moves;
        }
        if (quiet_plies() >= quiet_ply_limit) {
            return Ending::no_progress;
        }
        return repetitions() >= 2 ? Ending::repetition : Ending::none;
    }

    // Who has won a game that has this ending, if anyone has.
    std::optional<Side> winner(Ending ending) const {
        return ending == Ending::no_moves ? std::optional(opponent(position().side)) : std::nullopt;
    }

  private:
    Rules rules_;
    std::vector<Ply> plies_;
};

} // namespace kingme
