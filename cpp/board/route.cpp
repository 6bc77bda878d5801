#include "board/route.hpp"

#include <algorithm>
#include <optional>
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
           at_algebraic_square(scanner, rules)) {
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

// Where a flying king goes straight on, it may touch any square between the two pieces.
bool touches(const Route& whole, int i, std::uint8_t square, const Rules& rules) {
    if (whole.squares[i] == square || !rules.variant().kings_fly) {
        return whole.squares[i] == square;
    }
    const Bitboard ends =
        bit(rules.bit_of(whole.squares[i - 1])) | bit(rules.bit_of(whole.squares[i + 1]));
    const auto ray = [&](int step, Bitboard passable) {
        Bitboard passed = 0;
        for (Bitboard at = bit(rules.bit_of(whole.squares[i])); at != 0;
             at = stepped(at, step) & passable) {
            passed |= at;
        }
        return passed;
    };
    return std::ranges::any_of(std::array{rules.step(0), rules.step(1)}, [&](int step) {
        const Bitboard untaken = rules.board() & ~rules.expand(whole.captured);
        const Bitboard diagonal = ray(step, rules.board()) | ray(-step, rules.board());
        const Bitboard between = ray(step, untaken) | ray(-step, untaken);
        return (ends & ~diagonal) == 0 && (between & bit(rules.bit_of(square))) != 0;
    });
}

bool abbreviates(const Route& given, const Route& whole, const Rules& rules) {
    int matched = 1;
    for (int i = 1; i < whole.length - 1 && matched < given.length - 1; ++i) {
        matched += touches(whole, i, given.squares[matched], rules) ? 1 : 0;
    }
    return matched == given.length - 1 && given.squares[matched] == whole.squares[whole.length - 1];
}

std::string list_of(const std::vector<RoutedMove>& moves, const Position& position,
                    const Rules& rules) {
    constexpr std::size_t longest = 2000;
    std::string list;
    for (const RoutedMove move : moves) {
        if (list.size() > longest) {
            return list + ", ...";
        }
        list += (list.empty() ? "" : ", ") + Route::of(move, position, rules).text();
    }
    return list;
}

std::string ambiguity(std::string_view text, const std::vector<RoutedMove>& moves,
                      const Position& position, const Rules& rules) {
    return "ambiguous move " + quoted(text) + ": it may be any of " +
           list_of(moves, position, rules);
}

[[noreturn]] void reject_move(std::string_view text, const Position& position, const Rules& rules) {
    std::vector<RoutedMove> moves;
    for_each_route(position, rules, [&](RoutedMove move) { moves.push_back(move); });
    throw IllegalMove("illegal move " + quoted(text) + " in " + write_fen(position, rules) +
                      (moves.empty() ? ": the game is over"
                                     : ": the legal moves are " + list_of(moves, position, rules)));
}

bool has_ends_of(const Route& route, Move move, const Rules& rules) {
    return rules.square_of(move.from()) == route.squares[0] &&
           rules.square_of(move.to()) == route.squares[route.length - 1];
}

std::vector<RoutedMove> matching_moves(const Route& given, const Position& position,
                                       const Rules& rules) {
    std::vector<RoutedMove> matches;
    bool exact = false;
    for_each_route(position, rules, [&](RoutedMove move) {
        if (exact || !has_ends_of(given, move.move, rules)) {
            return;
        }
        const Route whole = Route::of(move, position, rules);
        const auto repeats = [&](RoutedMove other) {
            return !rules.is_english() && other.move == move.move;
        };
        exact = whole.squares == given.squares;
        if (exact) {
            matches = {move};
        } else if (abbreviates(given, whole, rules) && std::ranges::none_of(matches, repeats)) {
            matches.push_back(move);
        }
    });
    return matches;
}

// One way to read a line so far.
struct Reading {
    Position position;
    std::vector<RoutedMove> moves;
};

// Extends each reading by every move that `text` may mean there. If it throws, none has changed.
void read_on(std::vector<Reading>& readings, std::string_view text, const Rules& rules) {
    const Route given = read_squares(text, rules, white);
    std::vector<Reading> longer;
    for (Reading& reading : readings) {
        const std::vector<RoutedMove> matches = matching_moves(given, reading.position, rules);
        for (const RoutedMove move : matches) {
            // The last match takes the moves over, so that a long line is not copied at each ply.
            longer.push_back(
                {reading.position.after(move.move, rules),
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

Route Route::of(RoutedMove routed, const Position& position, const Rules& rules) {
    const Move move = routed.move;
    Route route;
    const auto square = [&](int index) {
        return static_cast<std::uint8_t>(rules.square_of(index));
    };
    route.squares = {square(move.from()), square(move.to())};
    route.length = 2;
    route.captured = move.captured() == 0 ? 0 : rules.compress(move.captured());
    if ((move.captured() & (move.captured() - 1)) == 0) {
        return route;
    }
    std::uint64_t highest = 0;
    int seen = 0;
    auto finish = [&](Move found, std::uint64_t priority, std::span<const std::uint8_t> landings) {
        if (!found.has_result_of(move) || priority < highest) {
            return;
        }
        seen = priority > highest ? 0 : seen;
        highest = priority;
        if (seen++ == routed.route) {
            std::ranges::transform(landings, route.squares.begin() + 1, square);
            route.length = static_cast<std::uint8_t>(landings.size() + 1);
        }
    };
    CaptureWalk(position, rules, move.from(), finish).run();
    return route;
}

std::string Route::text() const {
    std::string written = std::to_string(squares[0]);
    for (std::size_t i = 1; i < length; ++i) {
        written += (captured != 0 ? 'x' : '-') + std::to_string(squares[i]);
    }
    return written;
}

RoutedMove parse_move(std::string_view text, const Position& position, const Rules& rules) {
    const Route given = read_squares(text, rules, white);
    std::vector<RoutedMove> matches = matching_moves(given, position, rules);
    // A move on its own does not say from which side its ranks count.
    if (rules.first_mover() == black &&
        text.find_first_of("abcdefghABCDEFGH") != std::string_view::npos) {
        for (const RoutedMove move :
             matching_moves(read_squares(text, rules, black), position, rules)) {
            if (std::ranges::find(matches, move) == matches.end()) {
                matches.push_back(move);
            }
        }
    }
    if (matches.empty()) {
        reject_move(text, position, rules);
    }
    if (matches.size() > 1) {
        throw AmbiguousMove(ambiguity(text, matches, position, rules));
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
        std::vector<RoutedMove> candidates;
        for (const Reading& reading : readings) {
            if (candidates.empty() || candidates.back() != reading.moves[ply]) {
                candidates.push_back(reading.moves[ply]);
            }
        }
        resolved.moves.resize(ply);
        if (resolved.error.empty()) {
            resolved.failed_at = ply;
            Position position = start;
            for (const RoutedMove move : resolved.moves) {
                position = position.after(move.move, rules);
            }
            resolved.error = ambiguity(texts[ply], candidates, position, rules);
        }
    }
    return resolved;
}

RoutedMove find_move(const Route& route, const Position& position, const Rules& rules) {
    std::optional<RoutedMove> found;
    for_each_route(position, rules, [&](RoutedMove move) {
        if (has_ends_of(route, move.move, rules) && Route::of(move, position, rules) == route) {
            found = move;
        }
    });
    if (!found) {
        reject_move(route.text(), position, rules);
    }
    return *found;
}

} // namespace kingme
