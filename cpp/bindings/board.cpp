// Rules, Move and Board.
#include <pybind11/operators.h>
#include <pybind11/stl.h>

#include <memory>
#include <optional>
#include <string>

#include "bindings/arrays.hpp"
#include "bindings/bindings.hpp"
#include "board/errors.hpp"
#include "board/fen.hpp"
#include "board/game.hpp"
#include "board/perft.hpp"
#include "board/route.hpp"
#include "eval/features.hpp"

namespace kingme::bindings {
namespace {

using namespace py::literals;

Rules standard_rules() { return {8, 3, true, true}; }

py::object from_package(const char* module, const char* name) {
    return py::module_::import(module).attr(name);
}

const char* name_of(Side side) { return side == black ? "black" : "white"; }

py::tuple fields_of(const Rules& rules) {
    return py::make_tuple(rules.size(), rules.rows(), rules.kings(), rules.forced_capture(),
                          rules.variant().name, rules.giveaway());
}

void bind_rules(const py::module_& module) {
    py::class_<Rules>(module, "Rules", py::is_final(),
                      "A variant, a board size and the rule options.")
        .def(py::init<std::optional<int>, std::optional<int>, bool, bool, std::string_view, bool>(),
             "size"_a = py::none(), "rows"_a = py::none(), "kings"_a.noconvert() = true,
             "forced_capture"_a.noconvert() = true, "variant"_a = "english",
             "giveaway"_a.noconvert() = false)
        .def_property_readonly("size", &Rules::size)
        .def_property_readonly("rows", &Rules::rows)
        .def_property_readonly("kings", &Rules::kings)
        .def_property_readonly("forced_capture", &Rules::forced_capture)
        .def_property_readonly("variant", [](const Rules& rules) { return rules.variant().name; })
        .def_property_readonly("giveaway", &Rules::giveaway)
        .def_property_readonly("first_mover",
                               [](const Rules& rules) { return name_of(rules.first_mover()); })
        .def_property_readonly("kings_fly",
                               [](const Rules& rules) { return rules.variant().kings_fly; })
        .def_property_readonly(
            "mirrored", [](const Rules& rules) { return rules.variant().mirrored; },
            "Whether square 1 is in the corner.")
        .def_property_readonly(
            "quiet_ply_limit", [](const Rules& rules) { return rules.variant().quiet_ply_limit; },
            "The plies with no capture and no man moved that draw a game.")
        .def_property_readonly("squares", &Rules::square_count)
        .def(
            "__eq__", [](const Rules& a, const Rules& b) { return a == b; }, py::is_operator())
        .def("__hash__", [](const Rules& rules) { return py::hash(fields_of(rules)); })
        .def("__reduce__",
             [](const Rules& rules) {
                 return py::make_tuple(py::type::of<Rules>(), fields_of(rules));
             })
        .def("__repr__", [](const Rules& rules) {
            const std::string variant =
                rules.variant().name == variants[0].name ? "" : ", variant={4!r}";
            const std::string giveaway = rules.giveaway() ? ", giveaway=True" : "";
            return py::str("Rules(size={0}, rows={1}, kings={2}, forced_capture={3}" + variant +
                           giveaway + ")")
                .format(*fields_of(rules));
        });
}

py::tuple squares_of(const Route& route) {
    return py::cast(std::vector<int>(route.squares.begin(), route.squares.begin() + route.length));
}

py::tuple captures_of(const Route& route) {
    std::vector<int> squares;
    for (Bitboard rest = route.captured; rest != 0;) {
        squares.push_back(pop_lowest(rest) + 1);
    }
    return py::cast(squares);
}

Route make_route(const std::vector<int>& squares, const std::vector<int>& captures) {
    const auto on_board = [](int square) { return square >= 1 && square <= max_squares; };
    if (squares.size() < 2 || squares.size() > Route::max_length ||
        !std::ranges::all_of(squares, on_board) || !std::ranges::all_of(captures, on_board)) {
        throw MalformedMove("a move has 2 to " + std::to_string(Route::max_length) +
                            " squares, numbered from 1 to " + std::to_string(max_squares));
    }
    Route route;
    for (const int square : squares) {
        route.squares[route.length++] = static_cast<std::uint8_t>(square);
    }
    for (const int square : captures) {
        route.captured |= bit(square - 1);
    }
    return route;
}

void bind_move(const py::module_& module) {
    py::class_<Route>(module, "Move", py::is_final(), "A move. str() gives it in PDN.")
        .def(py::init(&make_route), "squares"_a, "captures"_a = py::tuple())
        .def_property_readonly("squares", &squares_of, "The origin and every landing square.")
        .def_property_readonly("captures", &captures_of, "The squares of the pieces taken, sorted.")
        .def(
            "__eq__", [](const Route& a, const Route& b) { return a == b; }, py::is_operator())
        .def(
            "__lt__", [](const Route& a, const Route& b) { return a < b; }, py::is_operator())
        .def("__hash__", [](const Route& route) { return py::hash(squares_of(route)); })
        .def("__reduce__",
             [](const Route& route) {
                 return py::make_tuple(py::type::of<Route>(),
                                       py::make_tuple(squares_of(route), captures_of(route)));
             })
        .def("__str__", &Route::text)
        .def("__repr__", [](const Route& route) { return "<Move " + route.text() + ">"; });
}

// Makes Move objects. Those that take at most one piece are kept, since making one costs more than
// finding the moves does.
class MoveObjects {
  public:
    py::list legal(const Game& game) const {
        const MoveList moves = legal_moves(game.position(), game.rules());
        py::list objects(moves.size());
        py::ssize_t place = 0;
        for_each_route(game.position(), game.rules(), moves, [&](RoutedMove move) {
            py::object made = object(move, game.position(), game.rules());
            if (place < moves.size()) {
                PyList_SET_ITEM(objects.ptr(), place++, made.release().ptr());
            } else {
                objects.append(made);
            }
        });
        return objects;
    }

    py::list played(const Game& game) const {
        const auto& plies = game.plies();
        py::list objects;
        for (std::size_t i = 1; i < plies.size(); ++i) {
            objects.append(
                object({plies[i].arrived_by, plies[i].route}, plies[i - 1].position, game.rules()));
        }
        return objects;
    }

    py::list line(const std::vector<RoutedMove>& moves, Position position,
                  const Rules& rules) const {
        py::list objects;
        for (const RoutedMove move : moves) {
            objects.append(object(move, position, rules));
            position = position.after(move.move, rules);
        }
        return objects;
    }

  private:
    py::object object(RoutedMove routed, const Position& position, const Rules& rules) const {
        const Move move = routed.move;
        const Bitboard captured = move.captured();
        if ((captured & (captured - 1)) != 0) {
            return py::cast(Route::of(routed, position, rules));
        }
        const int taken = captured == 0 ? 0 : rules.square_of(std::countr_zero(captured));
        Kept& kept = kept_[rules.square_of(move.from())][rules.square_of(move.to())];
        if (!kept.object || kept.taken != taken) {
            kept = {py::cast(Route::of(routed, position, rules)), taken};
        }
        return kept.object;
    }

    struct Kept {
        py::object object;
        int taken = 0;
    };

    mutable std::array<std::array<Kept, max_squares + 1>, max_squares + 1> kept_; // under the GIL
};

// Text that is not valid Unicode becomes '?', which the parsers then report.
std::string encode(const py::str& text) {
    return py::bytes(text.attr("encode")("utf-8", "replace"));
}

Game make_game(const std::optional<py::str>& fen, const std::optional<Rules>& given,
               const py::iterable& moves) {
    const Rules rules = given.value_or(standard_rules());
    Game game(rules, fen ? parse_fen(encode(*fen), rules) : Position::start(rules));
    for (const py::handle move : moves) {
        game.push(py::isinstance<Route>(move)
                      ? find_move(move.cast<Route>(), game.position(), rules)
                      : parse_move(encode(py::str(move)), game.position(), rules));
    }
    return game;
}

py::object outcome_of(const Game& game) {
    const Ending ending = game.ending();
    if (ending == Ending::none) {
        return py::none();
    }
    const py::object outcome = from_package("kingme.outcome", "Outcome");
    if (const std::optional<Side> winner = game.winner(ending)) {
        return outcome(name_of(*winner), "no moves");
    }
    return outcome(py::none(), ending == Ending::repetition   ? "repetition"
                               : ending == Ending::few_pieces ? "few pieces"
                                                              : "no progress");
}

void bind_board_moves(py::class_<Game>& board, const std::shared_ptr<const MoveObjects>& objects) {
    board
        .def_property_readonly(
            "legal_moves", [objects](const Game& game) { return objects->legal(game); },
            "The moves that the position allows. The draw rules are left to outcome().")
        .def_property_readonly(
            "moves", [objects](const Game& game) { return objects->played(game); },
            "The moves played since start_fen.")
        .def(
            "push",
            [](Game& game, const Route& move) {
                game.push(find_move(move, game.position(), game.rules()));
            },
            "move"_a, "Make a move, given as a Move or as text.")
        .def(
            "push",
            [](Game& game, const py::str& move) {
                game.push(parse_move(encode(move), game.position(), game.rules()));
            },
            "move"_a)
        .def(
            "pop",
            [](Game& game) {
                if (game.plies().size() == 1) {
                    throw py::index_error("there is no move to take back");
                }
                const RoutedMove move = game.pop();
                return Route::of(move, game.position(), game.rules());
            },
            "Take back the last move, and return it.")
        .def(
            "parse_move",
            [](const Game& game, const py::str& text) {
                return Route::of(parse_move(encode(text), game.position(), game.rules()),
                                 game.position(), game.rules());
            },
            "text"_a, "The one legal move that the text means.")
        .def(
            "index_of",
            [](const Game& game, const Route& route) {
                const RoutedMove wanted = find_move(route, game.position(), game.rules());
                const MoveList moves = legal_moves(game.position(), game.rules());
                int index = 0;
                while (moves[index] != wanted.move ||
                       (game.rules().is_english() && route_number(moves, index) != wanted.route)) {
                    ++index;
                }
                return index;
            },
            "move"_a, "Which of the position's batch.successors a legal move leads to.")
        .def("outcome", &outcome_of, "How the game ended, or None while it goes on.")
        .def("__reduce__", [objects](const Game& game) {
            const Rules& rules = game.rules();
            return py::make_tuple(py::type::of<Game>(),
                                  py::make_tuple(write_fen(game.plies()[0].position, rules),
                                                 Rules(rules), objects->played(game)));
        });
}

void bind_game(py::module_& module) {
    py::class_<Game> board(module, "Board", py::is_final(),
                           "A position and the moves that led to it.");
    const auto copy = [](const Game& game) { return game; };
    const auto fen = [](const Game& game) { return write_fen(game.position(), game.rules()); };
    board
        .def(py::init(&make_game), "fen"_a = py::none(), "rules"_a = py::none(),
             "moves"_a = py::tuple())
        .def_property_readonly("rules", [](const Game& game) { return game.rules(); })
        .def_property_readonly("turn",
                               [](const Game& game) { return name_of(game.position().side); })
        .def_property_readonly("quiet_plies", &Game::quiet_plies,
                               "Plies since the last capture or man's move.")
        .def_property_readonly(
            "plies_left",
            [](const Game& game) {
                return std::max(game.plies().back().plies_left(game.rules()), 0);
            },
            "Plies until a limit draws the game, if nothing is captured and no man moves.")
        .def_property_readonly(
            "start_fen",
            [](const Game& game) { return write_fen(game.plies()[0].position, game.rules()); })
        .def("fen", fen)
        .def("copy", copy)
        .def("__copy__", copy)
        .def("__deepcopy__", [](const Game& game, const py::dict& /*memo*/) { return game; })
        .def(
            "__eq__",
            [](const Game& a, const Game& b) {
                return a.rules() == b.rules() && a.position() == b.position();
            },
            py::is_operator())
        .def("__repr__",
             [fen](const Game& game) {
                 return game.rules() == standard_rules()
                            ? py::str("Board({!r})").format(fen(game))
                            : py::str("Board({!r}, {!r})").format(fen(game), Rules(game.rules()));
             })
        .def("__str__",
             [](const Game& game) { return from_package("kingme.diagram", "text")(game); })
        .def("_repr_svg_",
             [](const Game& game) { return from_package("kingme.diagram", "svg")(game); });
    const auto objects = std::make_shared<const MoveObjects>();
    bind_board_moves(board, objects);
    module.def(
        "resolve_line",
        [objects](const Game& game, const std::vector<std::string>& texts) {
            const Resolved line = resolve_line(texts, game.position(), game.rules());
            return py::make_tuple(objects->line(line.moves, game.position(), game.rules()),
                                  line.failed_at, line.error);
        },
        "board"_a, "texts"_a);
}

} // namespace

void bind_board(py::module_& module) {
    py::register_exception<InvalidFen>(module, "InvalidFenError", PyExc_ValueError);
    py::register_exception<MalformedMove>(module, "MalformedMoveError", PyExc_ValueError);
    py::register_exception<IllegalMove>(module, "IllegalMoveError", PyExc_ValueError);
    py::register_exception<AmbiguousMove>(module, "AmbiguousMoveError", PyExc_ValueError);
    py::list names;
    for (const Variant& variant : variants) {
        names.append(variant.name);
    }
    module.attr("VARIANTS") = py::tuple(names);
    bind_rules(module);
    bind_move(module);
    bind_game(module);

    module.def(
        "perft",
        [](const Game& game, int depth, bool merged) {
            const Position position = game.position();
            const Rules rules = game.rules();
            return interruptibly([&](const Interrupt& interrupt) {
                return perft(position, rules, depth, merged, interrupt);
            });
        },
        "board"_a, "depth"_a, "merged"_a = false,
        "The number of move sequences of `depth` plies, draw rules aside. With `merged`, routes "
        "that have the same result count once.");
    module.def(
        "features",
        [](const Game& game) {
            return py::tuple(py::cast(features(game.position(), game.rules())));
        },
        "board"_a,
        "Black pieces, white pieces, black kings, white kings, threatened by Black, by White.");
}

} // namespace kingme::bindings
