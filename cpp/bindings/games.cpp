// Many games at once, with their histories: for the environments.
#include <pybind11/stl.h>

#include <cstring>

#include "bindings/arrays.hpp"
#include "bindings/bindings.hpp"
#include "board/actions.hpp"
#include "board/errors.hpp"
#include "board/game.hpp"
#include "board/route.hpp"

namespace kingme::bindings {
namespace {

using namespace py::literals;
using Numbers = Array<std::int64_t>;

// `mask` must be all zeros.
KINGME_INLINE void observe(const Position& real, const Rules& rules, std::int8_t* planes,
                           std::int8_t* mask) {
    const Position position = real.for_mover(rules);
    const int squares = rules.square_count();
    for (const std::uint32_t plane : mover_planes(position, rules)) {
        write_squares(planes, squares,
                      [&](const auto& as_bytes) KINGME_INLINE_LAMBDA { return as_bytes(plane); });
        planes += squares;
    }
    for_each_action(position, rules,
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
                prefetch(&games_[i].plies().back() + 1); // where the move will be written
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
        std::memset(masks.mutable_data(), 0, masks.nbytes());
        run_fast([&, plane = planes.mutable_data(), mask = masks.mutable_data(),
                  turn = turns.mutable_data()]() KINGME_INLINE_LAMBDA {
            const Rules rules = rules_; // a copy, which the stores below cannot change
            for (py::ssize_t i = 0; i < size(); ++i) {
                const Position& position = games_[i].position();
                observe(position, rules, plane + (4 * squares * i), mask + (actions * i));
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
