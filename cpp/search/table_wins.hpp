// Tables know nothing of the draw rules. This tells whether a win of theirs can be had in a game.
#pragma once

#include <vector>

#include "board/game.hpp"
#include "tables/tables.hpp"

namespace kingme {

// Whether the tables' fastest win from `now` comes before any draw by rule, against every defence.
// `repeated` are the positions that draw if they come again. It says no if that takes long to show.
bool win_stands(const Tables& tables, const Game::Ply& now, const std::vector<Position>& repeated);

} // namespace kingme
