// The draw rules, and what they need to know of a game's past.
#pragma once

#include <algorithm>
#include <cstdint>

#include "board/movegen.hpp"

namespace kingme {

enum class Ending : std::uint8_t { none, no_moves, repetition, no_progress, few_pieces };

// The plies within which this material must win, or 0 if it has no such limit.
int ending_limit(const Position& position, const Rules& rules);

// A position of a game. Those before it lie before it in memory.
struct Ply {
    static constexpr std::int16_t no_countdown = 30000;

    Position position;
    Move arrived_by;
    std::int16_t quiet_plies; // since the last capture or man's move
    std::int16_t countdown;   // the plies that an ending limit leaves
    std::int32_t route;       // of `arrived_by`

    static Ply first(const Position& position, const Rules& rules) {
        const int limit = rules.shortest_ending() > 0 ? ending_limit(position, rules) : 0;
        return {position, Move(0, 0), 0,
                limit > 0 ? static_cast<std::int16_t>(limit) : no_countdown, 0};
    }

    // Field by field: to copy a whole Ply just after its narrow fields were set stalls the
    // processor.
    template <class G> KINGME_INLINE void follow(const Ply& last, Move move, const Rules& rules) {
        const Position next = kingme::after<G>(last.position, move, rules);
        quiet_plies =
            static_cast<std::int16_t>(last.position.is_progress(move) ? 0 : last.quiet_plies + 1);
        const bool counts = G::has_endings && rules.shortest_ending() > 0 && next.kings != 0;
        position.own = next.own;
        position.other = next.other;
        position.kings = next.kings;
        position.side = next.side;
        arrived_by = move;
        countdown = counts ? last.countdown_at(position, rules) : no_countdown;
        route = 0;
    }

    template <class G = AnyGame> KINGME_INLINE Ply after(Move move, const Rules& rules) const {
        Ply next;
        next.follow<G>(*this, move, rules);
        return next;
    }

    // The plies before a limit draws the game, if nothing is captured and no man moves.
    template <class G = AnyGame> KINGME_INLINE int plies_left(const Rules& rules) const {
        const int by_progress = G::quiet_ply_limit(rules) - quiet_plies;
        return G::has_endings ? std::min<int>(by_progress, countdown) : by_progress;
    }

    // Whether the game's past has no bearing on what follows.
    template <class G = AnyGame> KINGME_INLINE bool is_fresh() const {
        return quiet_plies == 0 && (!G::has_endings || countdown == no_countdown);
    }

  private:
    std::int16_t countdown_at(const Position& next, const Rules& rules) const;
};

// How many times the position came before. One that came in the last `doubled` plies counts twice.
KINGME_INLINE int repetitions(const Ply* now, int doubled = 0) {
    int earlier = 0;
    for (int back = 4; back <= now->quiet_plies; back += 2) {
        if (now[-back].position == now->position) {
            earlier += back <= doubled ? 2 : 1;
        }
    }
    return earlier;
}

// The rule that draws the game here, if any does. A side with no move is not saved by it.
template <class G = AnyGame>
KINGME_INLINE Ending draw_by_rule(const Ply* now, const Rules& rules, int doubled = 0) {
    if (now->plies_left<G>(rules) <= 0) {
        return now->countdown <= 0 ? Ending::few_pieces : Ending::no_progress;
    }
    return repetitions(now, doubled) >= 2 ? Ending::repetition : Ending::none;
}

} // namespace kingme
