// What people call the squares: PDN numbers, or a file and a rank such as "c3".
#pragma once

#include <stdexcept>
#include <string>
#include <string_view>

#include "board/rules.hpp"
#include "board/scanner.hpp"

namespace kingme {

inline int numbered_square(std::string_view digits, const Rules& rules) {
    const int count = rules.square_count();
    int number = 0;
    for (const char digit : digits) {
        number = number > count ? number : (number * 10) + (digit - '0');
    }
    if (number < 1 || number > count) {
        throw std::invalid_argument("square " + std::string(digits) +
                                    " is not on the board, which has squares 1 to " +
                                    std::to_string(count));
    }
    return number;
}

// `file` and `rank` count from 0. `bottom` is the side whose back row is rank 1.
inline int algebraic_square(int file, int rank, const Rules& rules, Side bottom) {
    const int size = rules.size();
    const bool outside = file >= size || rank < 0 || rank >= size;
    if (outside || (file + rank) % 2 != (rules.variant().mirrored ? 1 : 0)) {
        const std::string name = static_cast<char>('a' + file) + std::to_string(rank + 1);
        throw std::invalid_argument("square " + name +
                                    (outside ? " is not on the board" : " is a light square"));
    }
    const int number = ((size - 1 - rank) * (size / 2)) + (file / 2) + 1;
    return bottom == white ? number : rules.square_count() + 1 - number;
}

inline bool at_algebraic_square(Scanner& text, const Rules& rules) {
    const int c = text.peek();
    return c >= 'A' && c <= (rules.is_wide() ? 'J' : 'H') && text.digit_follows();
}

// The PDN number of the square that comes next.
inline int read_square(Scanner& text, const Rules& rules, Side bottom) {
    if (text.at_digit()) {
        return numbered_square(text.digits(), rules);
    }
    if (!at_algebraic_square(text, rules)) {
        text.expected("a square");
    }
    const int file = text.next() - 'A';
    const int digit = text.next() - '0';
    const int rank = digit == 1 && rules.is_wide() && text.take('0') ? 10 : digit;
    return algebraic_square(file, rank - 1, rules, bottom);
}

} // namespace kingme
