#include "board/packed.hpp"

#include <stdexcept>
#include <string>

namespace kingme {

void reject(const Packed& packed, const Rules& rules) {
    const auto refuse_any = [](Bitboard squares, const std::string& reason) {
        if (squares != 0) {
            throw std::invalid_argument("square " + std::to_string(pop_lowest(squares) + 1) + " " +
                                        reason);
        }
    };
    const std::uint64_t pieces = packed.blacks | packed.whites;
    refuse_any((pieces | packed.kings) & ~rules.compress(rules.board()), "is not on the board");
    refuse_any(packed.blacks & packed.whites, "holds two pieces");
    refuse_any(packed.kings & ~pieces, "is marked as a king but holds no piece");
    refuse_any(rules.kings() ? 0 : packed.kings, "holds a king, but these rules have no kings");
    refuse_any(((packed.blacks & rules.compress(rules.crowning(black))) |
                (packed.whites & rules.compress(rules.crowning(white)))) &
                   ~packed.kings,
               "holds a man on its king row");
    throw std::invalid_argument("the turn must be 0 (Black) or 1 (White), not " +
                                std::to_string(packed.turn));
}

} // namespace kingme
