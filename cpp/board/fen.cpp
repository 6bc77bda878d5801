#include "board/fen.hpp"

#include <array>
#include <cstdint>

#include "board/errors.hpp"
#include "board/packed.hpp"
#include "board/scanner.hpp"

namespace kingme {
namespace {

Side read_colour(Scanner& text) {
    if (text.take('B')) {
        return black;
    }
    if (!text.take('W')) {
        text.expected("B or W");
    }
    return white;
}

void read_pieces(Scanner& text, const Rules& rules, std::uint32_t& pieces, Packed& packed) {
    while (text.at_digit() || text.peek() == 'K') {
        const bool king = text.take('K');
        const int first = text.square(rules.square_count());
        const int last = text.take('-') ? text.square(rules.square_count()) : first;
        if (last < first) {
            throw std::invalid_argument("the range " + std::to_string(first) + "-" +
                                        std::to_string(last) + " runs backwards");
        }
        for (int square = first; square <= last; ++square) {
            const std::uint32_t mask = 1U << (square - 1);
            if (((packed.blacks | packed.whites) & mask) != 0) {
                throw std::invalid_argument("square " + std::to_string(square) +
                                            " holds two pieces");
            }
            pieces |= mask;
            packed.kings |= king ? mask : 0;
        }
        if (!text.take(',')) {
            break;
        }
    }
}

Position read_position(Scanner text, const Rules& rules) {
    Packed packed{0, 0, 0, read_colour(text)};
    std::array<bool, 2> listed{};
    for (int field = 0; field < 2; ++field) {
        if (!text.take(':')) {
            text.expected("':' and a colour's pieces");
        }
        const Side colour = read_colour(text);
        if (std::exchange(listed[colour], true)) {
            throw std::invalid_argument("it lists one colour twice");
        }
        read_pieces(text, rules, colour == black ? packed.blacks : packed.whites, packed);
    }
    text.take('.');
    if (!text.at_end()) {
        text.expected("nothing more");
    }
    return unpack(packed, rules);
}

} // namespace

Position parse_fen(std::string_view fen, const Rules& rules) {
    try {
        return read_position(Scanner(fen), rules);
    } catch (const std::invalid_argument& error) {
        throw InvalidFen("invalid FEN " + quoted(fen) + ": " + error.what());
    }
}

std::string write_fen(const Position& position, const Rules& rules) {
    std::string fen = position.side == black ? "B" : "W";
    for (const Side colour : {white, black}) {
        fen += colour == black ? ":B" : ":W";
        for (Bitboard rest = position.pieces(colour); rest != 0;) {
            const int index = pop_lowest(rest);
            fen += (position.kings & bit(index)) != 0 ? "K" : "";
            fen += std::to_string(rules.square_of(index));
            fen += rest != 0 ? "," : "";
        }
    }
    return fen;
}

} // namespace kingme
