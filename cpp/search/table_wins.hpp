// Tables know nothing of the draw rules. This tells whether a win of theirs can be had in a game.
#pragma once

#include <vector>

#include "board/game.hpp"
#include "tables/tables.hpp"

namespace kingme {

// Whether a win is too short for the limit of any ending that it may pass into.
inline bool beats_every_ending(int plies, const Rules& rules) {
    return rules.shortest_ending() == 0 || plies <= rules.shortest_ending() + 1;
}

// Whether the tables' fastest win from `now` comes before any draw by rule, against every defence.
// `repeated` are the positions that draw if they come again. It says no if that takes long to show.
bool win_stands(const Tables& tables, const Ply& now, const std::vector<Position>& repeated);

} // namespace kingme
