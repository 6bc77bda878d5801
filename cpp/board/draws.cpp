#include "board/draws.hpp"

namespace kingme {
namespace {

int lone_king_limit(const Position& p, const EndingLimits& limits) {
    const Bitboard strong = count(p.own) == 1 ? p.other : p.own;
    if (count((p.own | p.other) ^ strong) != 1) {
        return 0;
    }
    if (count(strong) <= 2) {
        return limits.against_one_or_two;
    }
    if (count(strong) == 3 && limits.against_three > 0) {
        return limits.against_three;
    }
    return (strong & ~p.kings) == 0 ? limits.against_three_or_more_kings : 0;
}

} // namespace

int ending_limit(const Position& position, const Rules& rules) {
    if ((position.own & position.kings) == 0 || (position.other & position.kings) == 0) {
        return 0;
    }
    const EndingLimits& limits = rules.variant().endings;
    if (const int limit = lone_king_limit(position, limits); limit > 0) {
        return limit;
    }
    const int pieces = count(position.own | position.other);
    if (pieces < 4 || pieces > 7) {
        return 0;
    }
    return pieces <= 5 ? limits.four_or_five_pieces : limits.six_or_seven_pieces;
}

// A count begins again when the material changes, unless a lone king's limit stays the same.
std::int16_t Ply::countdown_at(const Position& next, const Rules& rules) const {
    const auto lower = static_cast<std::int16_t>(
        countdown == no_countdown ? countdown : std::max(countdown - 1, 0));
    if (count(next.own) == count(position.other) && count(next.kings) == count(position.kings)) {
        return lower;
    }
    const int limit = ending_limit(next, rules);
    if (limit == 0) {
        return no_countdown;
    }
    const bool goes_on = limit == lone_king_limit(next, rules.variant().endings) &&
                         limit == ending_limit(position, rules);
    return goes_on ? lower : static_cast<std::int16_t>(limit);
}

} // namespace kingme
