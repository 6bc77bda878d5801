#include "board/route.hpp"

#include <algorithm>

#include "board/errors.hpp"
#include "board/fen.hpp"
#include "board/movegen.hpp"
#include "board/scanner.hpp"

namespace kingme {
namespace {

Route read_squares(std::string_view text, const Rules& rules) try {
    Scanner scanner(text);
    Route route;
    while (route.length == 0 || scanner.take('-') || scanner.take('X') || scanner.take(':')) {
        if (route.length == Route::max_length) {
            throw std::invalid_argument("it has too many squares");
        }
        route.squares[route.length++] =
            static_cast<std::uint8_t>(scanner.square(rules.square_count()));
    }
    if (route.length < 2 || !scanner.at_end()) {
        scanner.expected("'-' or 'x' and a square");
    }
    return route;
} catch (const std::invalid_argument& error) {
    throw MalformedMove("malformed move " + quoted(text) + ": " + error.what());
}

bool abbreviates(const Route& given, const Route& whole) {
    int matched = 1;
    for (int i = 1; i < whole.length - 1 && matched < given.length - 1; ++i) {
        matched += whole.squares[i] == given.squares[matched] ? 1 : 0;
    }
    return given.squares[0] == whole.squares[0] && matched == given.length - 1 &&
           given.squares[matched] == whole.squares[whole.length - 1];
}

template <class Moves> std::string list_of(const Moves& moves, const Rules& rules) {
    std::string list;
    for (const Move move : moves) {
        list += (list.empty() ? "" : ", ") + Route::of(move, rules).text();
    }
    return list;
}

[[noreturn]] void reject_move(std::string_view text, const Position& position, const Rules& rules) {
    const MoveList moves = legal_moves(position, rules);
    throw IllegalMove(
        "illegal move " + quoted(text) + " in " + write_fen(position, rules) +
        (moves.empty() ? ": the game is over" : ": the legal moves are " + list_of(moves, rules)));
}

} // namespace

Route Route::of(Move move, const Rules& rules) {
    Route route;
    const auto add = [&](int index) {
        route.squares[route.length++] = static_cast<std::uint8_t>(rules.square_of(index));
    };
    int here = move.from();
    add(here);
    if (move.captured() != 0) {
        route.captured = rules.compress(move.captured());
        for (int hop = count(move.captured()) - 1; hop > 0; --hop) {
            here += 2 * move.step_of_hop(hop);
            add(here);
        }
    }
    add(move.to());
    return route;
}

std::string Route::text() const {
    std::string written = std::to_string(squares[0]);
    for (int i = 1; i < length; ++i) {
        written += (captured != 0 ? 'x' : '-') + std::to_string(squares[i]);
    }
    return written;
}

std::vector<Move> matching_moves(std::string_view text, const Position& position,
                                 const Rules& rules) {
    const Route given = read_squares(text, rules);
    std::vector<Move> matches;
    for (const Move move : legal_moves(position, rules)) {
        const Route whole = Route::of(move, rules);
        if (whole.squares == given.squares) {
            return {move};
        }
        if (abbreviates(given, whole)) {
            matches.push_back(move);
        }
    }
    return matches;
}

Move parse_move(std::string_view text, const Position& position, const Rules& rules) {
    const std::vector<Move> matches = matching_moves(text, position, rules);
    if (matches.empty()) {
        reject_move(text, position, rules);
    }
    if (matches.size() > 1) {
        throw AmbiguousMove("ambiguous move " + quoted(text) + ": it may be any of " +
                            list_of(matches, rules));
    }
    return matches[0];
}

Move find_move(const Route& route, const Position& position, const Rules& rules) {
    for (const Move move : legal_moves(position, rules)) {
        if (rules.square_of(move.from()) == route.squares[0] && Route::of(move, rules) == route) {
            return move;
        }
    }
    reject_move(route.text(), position, rules);
}

} // namespace kingme
