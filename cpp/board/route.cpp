#include "board/route.hpp"

#include <algorithm>
#include <utility>

#include "board/errors.hpp"
#include "board/fen.hpp"
#include "board/movegen.hpp"
#include "board/scanner.hpp"
#include "board/square_names.hpp"

namespace kingme {
namespace {

// Such as "12." or "12...".
void skip_move_number(Scanner& text) {
    Scanner ahead = text;
    if (!ahead.digits().empty() && ahead.peek() == '.') {
        ahead.skip_any(".");
        text = ahead;
    }
}

Route read_squares(std::string_view text, const Rules& rules, Side bottom) try {
    Scanner scanner(text);
    skip_move_number(scanner);
    scanner.take('*');
    Route route;
    while (route.length == 0 || scanner.take('-') || scanner.take('X') || scanner.take(':') ||
           at_algebraic_square(scanner)) {
        if (route.length == Route::max_length) {
            throw std::invalid_argument("it has too many squares");
        }
        scanner.take('K');
        route.squares[route.length++] =
            static_cast<std::uint8_t>(read_square(scanner, rules, bottom));
    }
    scanner.skip_any("!?*().,;");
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
    return matched == given.length - 1 && given.squares[matched] == whole.squares[whole.length - 1];
}

template <class Moves> std::string list_of(const Moves& moves, const Rules& rules) {
    std::string list;
    for (const Move move : moves) {
        list += (list.empty() ? "" : ", ") + Route::of(move, rules).text();
    }
    return list;
}

std::string ambiguity(std::string_view text, const std::vector<Move>& moves, const Rules& rules) {
    return "ambiguous move " + quoted(text) + ": it may be any of " + list_of(moves, rules);
}

[[noreturn]] void reject_move(std::string_view text, const Position& position, const Rules& rules) {
    const MoveList moves = legal_moves(position, rules);
    throw IllegalMove(
        "illegal move " + quoted(text) + " in " + write_fen(position, rules) +
        (moves.empty() ? ": the game is over" : ": the legal moves are " + list_of(moves, rules)));
}

std::vector<Move> matching_moves(const Route& given, const Position& position, const Rules& rules) {
    std::vector<Move> matches;
    for (const Move move : legal_moves(position, rules)) {
        if (rules.square_of(move.from()) != given.squares[0]) {
            continue;
        }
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

// One way to read a line so far.
struct Reading {
    Position position;
    std::vector<Move> moves;
};

// Extends each reading by every move that `text` may mean there. If it throws, none has changed.
void read_on(std::vector<Reading>& readings, std::string_view text, const Rules& rules) {
    const Route given = read_squares(text, rules, white);
    std::vector<Reading> longer;
    for (Reading& reading : readings) {
        const std::vector<Move> matches = matching_moves(given, reading.position, rules);
        for (const Move move : matches) {
            // The last match takes the moves over, so that a long line is not copied at each ply.
            longer.push_back(
                {reading.position.after(move, rules),
                 move == matches.back() ? std::exchange(reading.moves, {}) : reading.moves});
            longer.back().moves.push_back(move);
        }
    }
    if (longer.empty()) {
        reject_move(text, readings[0].position, rules);
    }
    readings = std::move(longer);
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
    for (std::size_t i = 1; i < length; ++i) {
        written += (captured != 0 ? 'x' : '-') + std::to_string(squares[i]);
    }
    return written;
}

Move parse_move(std::string_view text, const Position& position, const Rules& rules) {
    const Route given = read_squares(text, rules, white);
    std::vector<Move> matches = matching_moves(given, position, rules);
    // A move on its own does not say from which side its ranks count.
    if (text.find_first_of("abcdefghABCDEFGH") != std::string_view::npos) {
        for (const Move move : matching_moves(read_squares(text, rules, black), position, rules)) {
            if (std::ranges::find(matches, move) == matches.end()) {
                matches.push_back(move);
            }
        }
    }
    if (matches.empty()) {
        reject_move(text, position, rules);
    }
    if (matches.size() > 1) {
        throw AmbiguousMove(ambiguity(text, matches, rules));
    }
    return matches[0];
}

Resolved resolve_line(const std::vector<std::string>& texts, const Position& start,
                      const Rules& rules) {
    constexpr std::size_t most_readings = 64;
    std::vector<Reading> readings = {{start, {}}};
    Resolved resolved;
    std::size_t next = 0;
    try {
        for (; next < texts.size() && readings.size() <= most_readings; ++next) {
            read_on(readings, texts[next], rules);
        }
    } catch (const std::invalid_argument& error) {
        resolved = {{}, next, error.what()};
    }

    // Readings stay in order, so the first and the last are the first to part.
    resolved.moves = readings.front().moves;
    const auto parting = std::ranges::mismatch(resolved.moves, readings.back().moves).in1;
    if (parting != resolved.moves.end()) {
        const auto ply = static_cast<std::size_t>(parting - resolved.moves.begin());
        std::vector<Move> candidates;
        for (const Reading& reading : readings) {
            if (candidates.empty() || candidates.back() != reading.moves[ply]) {
                candidates.push_back(reading.moves[ply]);
            }
        }
        resolved.moves.resize(ply);
        if (resolved.error.empty()) {
            resolved.failed_at = ply;
            resolved.error = ambiguity(texts[ply], candidates, rules);
        }
    }
    return resolved;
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
