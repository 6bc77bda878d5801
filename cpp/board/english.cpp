#include "board/english.hpp"

namespace kingme::english {

void finish_capture(const Position& position, const Rules& rules, Move so_far, MoveList& moves) {
    // A man stays a man until the move ends, so reaching the far row ends it.
    const Bitboard origin = bit(so_far.from());
    const Bitboard here = bit(so_far.to());
    const Steps jumps =
        jumps_of((down_movers(position) & origin) != 0 ? here : 0,
                 (up_movers(position) & origin) != 0 ? here : 0, position.other ^ so_far.captured(),
                 position.empty(rules) | origin);
    if (!jumps.any()) {
        moves.add(so_far);
    }
    for_each_step(jumps, 2, [&](int /*from*/, int direction) {
        const Move hop = first_hop(so_far.to(), direction);
        const Move longer(so_far.from(), hop.to(), so_far.captured() | hop.captured(), false,
                          so_far.first_direction());
        finish_capture(position, rules, longer, moves);
    });
}

} // namespace kingme::english
