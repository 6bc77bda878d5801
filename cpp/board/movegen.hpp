// The game interface. A game type has these static functions of a position and its rules:
//   can_capture, can_step, count_steps   a step is a move that captures nothing
//   capture_test(side)                   can_capture, prepared for many positions
//   for_each_step(visit)                 calls visit(move) for each step
//   list_captures(moves)                 fills the list with the legal captures
//   threatened                           the pieces that some legal capture takes
//   words                                the pieces as a few sets, for incremental sums
// Hot code is a template over the type, and chooses one once a call. Other code uses AnyGame.
#pragma once

#include "board/draughts.hpp"
#include "board/english.hpp"

namespace kingme {

struct AnyGame {
    static constexpr bool has_giveaway = true;
    static constexpr bool has_endings = true;
    static constexpr bool may_crown_in_passing = true;

    static int quiet_ply_limit(const Rules& rules) { return rules.variant().quiet_ply_limit; }

    KINGME_INLINE static bool can_capture(const Position& p, const Rules& rules) {
        return rules.is_english() ? English::can_capture(p, rules) : draughts_can_capture(p, rules);
    }

    KINGME_INLINE static bool can_step(const Position& p, const Rules& rules) {
        return rules.is_english() ? English::can_step(p, rules) : Draughts::can_step(p, rules);
    }

    KINGME_INLINE static int count_steps(const Position& p, const Rules& rules) {
        return rules.is_english() ? English::count_steps(p, rules) : draughts_steps(p, rules);
    }

    template <class Visit>
    KINGME_INLINE static void for_each_step(const Position& p, const Rules& rules, Visit visit) {
        if (rules.is_english()) {
            English::for_each_step(p, rules, visit);
        } else {
            Draughts::for_each_step(p, rules, visit);
        }
    }

    KINGME_INLINE static void list_captures(const Position& p, const Rules& rules,
                                            MoveList& moves) {
        if (rules.is_english()) {
            English::list_captures(p, rules, moves);
        } else {
            draughts_captures(p, rules, moves);
        }
    }

    KINGME_INLINE static Bitboard threatened(const Position& p, const Rules& rules) {
        return rules.is_english() ? English::threatened(p, rules) : draughts_threatened(p, rules);
    }

  private:
    // Not inlined, which keeps the English path short wherever it is used.
    static bool draughts_can_capture(const Position& p, const Rules& rules);
    static int draughts_steps(const Position& p, const Rules& rules);
    static void draughts_captures(const Position& p, const Rules& rules, MoveList& moves);
    static Bitboard draughts_threatened(const Position& p, const Rules& rules);
};

// Calls choose(G{}) with the game type of these rules.
template <class Choose> auto with_game(const Rules& rules, const Choose& choose) {
    return rules.is_english() ? choose(English{}) : choose(Draughts{});
}

template <class G = AnyGame> KINGME_INLINE bool can_capture(const Position& p, const Rules& rules) {
    return G::can_capture(p, rules);
}

template <class G = AnyGame> KINGME_INLINE bool can_move(const Position& p, const Rules& rules) {
    return G::can_step(p, rules) || G::can_capture(p, rules);
}

// Whether the side to move has won when it has no move. Otherwise it has lost.
template <class G = AnyGame> KINGME_INLINE bool no_move_wins(const Rules& rules) {
    return G::has_giveaway && rules.giveaway();
}

template <class G> KINGME_INLINE Position after(const Position& p, Move move, const Rules& rules) {
    return p.after<G::may_crown_in_passing>(move, rules);
}

// The legal moves, captures first, into a list that the caller keeps. `quiet` says that there is
// known to be no capture.
template <class G = AnyGame>
KINGME_INLINE void generate(const Position& p, const Rules& rules, MoveList& moves,
                            bool quiet = false) {
    if (quiet) {
        moves.clear();
    } else {
        G::list_captures(p, rules, moves);
    }
    if (moves.empty() || !rules.forced_capture()) {
        G::for_each_step(p, rules, [&](Move move) KINGME_INLINE_LAMBDA { moves.add(move); });
    }
}

template <class G = AnyGame>
KINGME_INLINE MoveList legal_moves(const Position& p, const Rules& rules) {
    MoveList moves;
    generate<G>(p, rules, moves);
    return moves;
}

KINGME_INLINE int count_moves(const Position& p, const Rules& rules) {
    return rules.is_english() ? english::count_moves(p, rules) : legal_moves(p, rules).size();
}

} // namespace kingme
