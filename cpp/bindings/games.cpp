// Many games at once, with their histories: for play that Python steers, and for environments.
#include <pybind11/stl.h>

#include <cmath>
#include <cstring>

#include "bindings/arrays.hpp"
#include "bindings/bindings.hpp"
#include "board/actions.hpp"
#include "board/errors.hpp"
#include "board/route.hpp"
#include "selfplay/play.hpp"

namespace kingme::bindings {
namespace {

using namespace py::literals;
using Numbers = Array<std::int64_t>;

// The move of `position` that an action names, if any does.
KINGME_INLINE std::optional<Move> move_of(const Position& position, const Rules& rules,
                                          std::int64_t wanted) {
    std::optional<Move> found;
    for_each_action(position.for_mover(rules), rules,
                    [&](int action, Move move) KINGME_INLINE_LAMBDA {
                        if (action == wanted) {
                            found = move;
                        }
                    });
    return found && position.side == white ? found->turned(rules.bit_of(rules.square_count()))
                                           : found;
}

KINGME_INLINE void observe(const Position& position, const Rules& rules, std::int8_t* planes,
                           std::int8_t* mask) {
    const int squares = rules.square_count();
    for (const std::uint32_t plane : mover_planes(position, rules)) {
        // Eight bits become eight bytes at a time.
        for (int first = 0; first < squares; first += 8) {
            const std::uint64_t byte = (plane >> first) & 0xFF;
            const std::uint64_t spread = (((byte * 0x0101010101010101ULL) & 0x8040201008040201ULL) +
                                          0x7F7F7F7F7F7F7F7FULL) >>
                                         7;
            const std::uint64_t ones = spread & 0x0101010101010101ULL;
            if (first + 8 <= squares) {
                std::memcpy(planes + first, &ones, 8);
            } else {
                std::memcpy(planes + first, &ones, squares - first);
            }
        }
        planes += squares;
    }
    std::memset(mask, 0, action_count(rules));
    for_each_action(position.for_mover(rules), rules,
                    [&](int action, Move) KINGME_INLINE_LAMBDA { mask[action] = 1; });
}

// Calls keep the GIL, so threads that share these games take turns. Each is one short pass.
class Games : public Exposed {
  public:
    Games(const py::object& starts, const Rules& rules) : rules_(rules) {
        const Positions positions(starts);
        for (const Packed row : positions.rows()) {
            games_.emplace_back(rules, unpack(row, rules));
        }
    }

    Game board(std::size_t game) const { return games_.at(game); }

    // Makes a move in each of `which`, given by its place in the list of legal moves.
    Array<float> push(const Numbers& which, const Numbers& moves) {
        if (which.size() != moves.size()) {
            throw py::value_error("there must be one move for each game");
        }
        Array<float> results(which.size());
        for (py::ssize_t i = 0; i < which.size(); ++i) {
            Game& game = games_.at(which.data()[i]);
            const MoveList legal = legal_moves(game.position(), rules_);
            if (moves.data()[i] < 0 || moves.data()[i] >= legal.size()) {
                throw IllegalMove("there is no legal move with this number");
            }
            game.push(legal[static_cast<int>(moves.data()[i])]);
            results.mutable_data()[i] = result_of(game);
        }
        return results;
    }

    void pop(const Numbers& which) {
        for (const std::int64_t game : view(which)) {
            if (games_.at(game).plies().size() == 1) {
                throw py::index_error("there is no move to take back");
            }
            games_[game].pop();
        }
    }

    // One action in each game, or none at all if any is illegal. Returns what each mover won, 1 or
    // 0, and whether the game ended; with `restart`, such a game begins again.
    py::tuple step(const Numbers& actions, bool restart) {
        if (actions.ndim() != 1 || actions.size() != size()) {
            throw py::value_error("there must be one action for each of the " +
                                  std::to_string(size()) + " games");
        }
        Array<float> rewards(size());
        Array<bool> ended(size());
        std::vector<Move> moves(games_.size());
        run_fast([&, chosen = actions.data(), won = rewards.mutable_data(),
                  over = ended.mutable_data()]() KINGME_INLINE_LAMBDA {
            for (std::size_t i = 0; i < games_.size(); ++i) {
                const std::optional<Move> move = move_of(games_[i].position(), rules_, chosen[i]);
                if (!move) {
                    throw IllegalMove("action " + std::to_string(chosen[i]) +
                                      " is illegal in game " + std::to_string(i));
                }
                moves[i] = *move;
            }
            for (std::size_t i = 0; i < games_.size(); ++i) {
                games_[i].push(moves[i]);
                const Ending ending = games_[i].ending();
                won[i] = ending == Ending::no_moves ? 1 : 0;
                over[i] = ending != Ending::none;
                if (restart && over[i]) {
                    games_[i].restart(Position(games_[i].plies()[0].position));
                }
            }
        });
        return py::make_tuple(rewards, ended);
    }

    // The planes, the action masks and the sides to move.
    py::tuple observations() const {
        const py::ssize_t squares = rules_.square_count();
        const py::ssize_t actions = action_count(rules_);
        Array<std::int8_t> planes({size(), py::ssize_t{4}, squares});
        Array<std::int8_t> masks({size(), actions});
        Array<std::int8_t> turns(size());
        run_fast([&, plane = planes.mutable_data(), mask = masks.mutable_data(),
                  turn = turns.mutable_data()]() KINGME_INLINE_LAMBDA {
            for (py::ssize_t i = 0; i < size(); ++i) {
                const Position& position = games_[i].position();
                observe(position, rules_, plane + (4 * squares * i), mask + (actions * i));
                turn[i] = static_cast<std::int8_t>(position.side);
            }
        });
        return py::make_tuple(planes, masks, turns);
    }

  private:
    py::ssize_t size() const { return static_cast<py::ssize_t>(games_.size()); }

    Rules rules_;
    std::vector<Game> games_;
};

} // namespace

void bind_games(py::module_& module) {
    py::class_<Games>(module, "Games")
        .def(py::init<const py::object&, const Rules&>(), "starts"_a, "rules"_a)
        .def("board", &Games::board, "game"_a)
        .def("push", &Games::push, "games"_a, "moves"_a)
        .def("pop", &Games::pop, "games"_a)
        .def("step", &Games::step, "actions"_a, "restart"_a)
        .def("observations", &Games::observations);
    module.def(
        "move_of_action",
        [](const Game& game, std::int64_t action) {
            const std::optional<Move> move = move_of(game.position(), game.rules(), action);
            if (!move) {
                throw IllegalMove("action " + std::to_string(action) + " is illegal here");
            }
            return Route::of(*move, game.rules());
        },
        "board"_a, "action"_a);
}

} // namespace kingme::bindings
