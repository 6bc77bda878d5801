// Positions as PDN's FEN tag writes them: "B:W21-32:B1-12", "W:WK3,18:B9".
#pragma once

#include <string>
#include <string_view>

#include "board/position.hpp"

namespace kingme {

// Letter case, white space, the order of the colours, a final dot, lidraughts' counters, and quotes
// or a whole tag around it do not matter. R (red) is Black. Squares may be algebraic.
Position parse_fen(std::string_view fen, const Rules& rules);

std::string write_fen(const Position& position, const Rules& rules);

} // namespace kingme
