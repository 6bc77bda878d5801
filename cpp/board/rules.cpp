#include "board/rules.hpp"

#include <stdexcept>
#include <string>

namespace kingme {

Rules::Rules(int size, int rows, bool kings, bool forced_capture)
    : size_(size), rows_(rows), kings_(kings), forced_capture_(forced_capture) {
    if (size != 4 && size != 6 && size != 8) {
        throw std::invalid_argument("size must be 4, 6 or 8, not " + std::to_string(size));
    }
    const int width = size / 2;
    if (rows < 1 || rows >= width) {
        throw std::invalid_argument("rows must be from 1 to " + std::to_string(width - 1) +
                                    " on a board of size " + std::to_string(size) + ", not " +
                                    std::to_string(rows));
    }
    for (int square = 0; square < square_count(); ++square) {
        const int r = square / width;
        const int index = first_bit_of_row(r) + (square % width);
        bits_[square] = static_cast<std::uint8_t>(index);
        squares_[index] = static_cast<std::uint8_t>(square + 1);
        row_masks_[r] |= bit(index);
        row_shifts_[r] = static_cast<Bitboard>(index - square);
        board_ |= bit(index);
    }
    if (kings) {
        crowning_ = {row(size - 1), row(0)};
    }
}

} // namespace kingme
