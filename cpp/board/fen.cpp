#include "board/fen.hpp"

#include <algorithm>
#include <array>
#include <cstdint>

#include "board/errors.hpp"
#include "board/packed.hpp"
#include "board/scanner.hpp"
#include "board/square_names.hpp"

namespace kingme {
namespace {

Side read_colour(Scanner& text) {
    if (text.take('B') || text.take('R')) { // red
        return black;
    }
    if (!text.take('W')) {
        text.expected("B or W");
    }
    return white;
}

void read_pieces(Scanner& text, const Rules& rules, Side bottom, std::uint64_t& pieces,
                 Packed& packed) {
    while (text.at_digit() || text.peek() == 'K' || at_algebraic_square(text, rules)) {
        const bool king = text.take('K');
        const bool numbered = text.at_digit();
        const int first = read_square(text, rules, bottom);
        const int last = numbered && text.take('-') ? read_square(text, rules, bottom) : first;
        if (last < first) {
            throw std::invalid_argument("the range " + std::to_string(first) + "-" +
                                        std::to_string(last) + " runs backwards");
        }
        for (int square = first; square <= last; ++square) {
            const std::uint64_t mask = bit(square - 1);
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

Position read_position(Scanner text, const Rules& rules, Side bottom) {
    text.skip_any("[\"'");
    text.take_word("FEN");
    text.skip_any(":\"'");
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
        read_pieces(text, rules, bottom, colour == black ? packed.blacks : packed.whites, packed);
    }
    // lidraughts adds a half-move clock and a move number.
    while (text.take_word(":H") || text.take_word(":F")) {
        if (text.digits().empty()) {
            text.expected("a number");
        }
    }
    text.skip_any(".\"']");
    if (!text.at_end()) {
        text.expected("nothing more");
    }
    return unpack(packed, rules);
}

} // namespace

Position parse_fen(std::string_view fen, const Rules& rules) {
    std::string cause;
    // Ranks count from White's side, unless English men can only stand so from Black's.
    for (const Side bottom : {white, black}) {
        try {
            return read_position(Scanner(fen), rules, bottom);
        } catch (const std::invalid_argument& error) {
            cause = bottom == white ? error.what() : cause;
        }
        if (rules.first_mover() == white) {
            break;
        }
    }
    constexpr int chess_rank_separators = 7;
    if (std::ranges::count(fen, '/') == chess_rank_separators) {
        cause = "this is a chess position, not checkers";
    }
    throw InvalidFen("invalid FEN " + quoted(fen) + ": " + cause);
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
