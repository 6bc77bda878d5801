// Moves as people write them: PDN square numbers, from the origin through every landing.
#pragma once

#include <array>
#include <compare>
#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

#include "board/position.hpp"

namespace kingme {

struct Route {
    static constexpr int max_length = 10;

    std::array<std::uint8_t, max_length> squares{};
    std::uint8_t length = 0;
    std::uint32_t captured = 0; // square n is bit n - 1

    static Route of(Move move, const Rules& rules);
    std::string text() const;

    auto operator<=>(const Route&) const = default;
};

// The one legal move that `text` means. Squares decide, not the signs between them, and a capture
// may leave out landings unless its squares are also the whole of another move. Algebraic ranks
// count from whichever side makes the move legal. Throws the errors of errors.hpp.
Move parse_move(std::string_view text, const Position& position, const Rules& rules);

// As much of a line as is certain, and why the rest is not.
struct Resolved {
    std::vector<Move> moves;
    std::size_t failed_at = 0; // which text the error is about
    std::string error;
};

// Reads a line of moves. Later moves settle what an ambiguous one meant, where they can.
// Algebraic ranks count from White's side.
Resolved resolve_line(const std::vector<std::string>& texts, const Position& start,
                      const Rules& rules);

Move find_move(const Route& route, const Position& position, const Rules& rules);

} // namespace kingme
