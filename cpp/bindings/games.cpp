// For the environments: planes and actions, and many games at once with their histories.
#include <pybind11/stl.h>

#include <algorithm>
#include <cstring>
#include <map>
#include <utility>
#include <vector>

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

constexpr int plane_count = 4;

KINGME_INLINE void write_planes(const Position& position, const Rules& rules, std::int8_t* planes) {
    const int squares = rules.square_count();
    for (const std::uint64_t plane : mover_planes(position, rules)) {
        write_squares(planes, squares,
                      [&](const auto& as_bytes) KINGME_INLINE_LAMBDA { return as_bytes(plane); });
        planes += squares;
    }
}

// Black must be to move, and `mask` must be all zeros.
KINGME_INLINE void write_mask(const Position& position, const Rules& rules, std::int8_t* mask) {
    for_each_action(position, rules,
                    [&](int action, RoutedMove) KINGME_INLINE_LAMBDA { mask[action] = 1; });
}

py::tuple observe(const Game& game) {
    const Rules& rules = game.rules();
    Array<std::int8_t> planes({plane_count, rules.square_count()});
    Array<std::int8_t> mask(action_count(rules));
    std::memset(mask.mutable_data(), 0, mask.nbytes());
    write_planes(game.position(), rules, planes.mutable_data());
    write_mask(game.position().for_mover(rules), rules, mask.mutable_data());
    return py::make_tuple(planes, mask);
}

py::array batch_planes(const py::object& positions, const Rules& rules) {
    auto rows = map_positions<std::int8_t>(
        positions, rules, plane_count * rules.square_count(),
        [&](const Position& position, std::int8_t* out)
            KINGME_INLINE_LAMBDA { write_planes(position, rules, out); });
    return rows.reshape(
        {rows.shape(0), py::ssize_t{plane_count}, py::ssize_t{rules.square_count()}});
}

py::array action_masks(const py::object& positions, const Rules& rules) {
    const int actions = action_count(rules);
    return map_positions<std::int8_t>(positions, rules, actions,
                                      [&](const Position& position, std::int8_t* out)
                                          KINGME_INLINE_LAMBDA {
                                              std::memset(out, 0, actions);
                                              write_mask(position.for_mover(rules), rules, out);
                                          });
}

py::array batch_actions(const py::object& positions, const Rules& rules) {
    std::vector<std::int64_t> actions;
    for_each_position(
        Positions(positions, rules), rules, [&](std::size_t, const Position& position) {
            const MoveList moves = legal_moves(position, rules);
            for (int place = 0; place < moves.size(); ++place) {
                actions.push_back(
                    action_of(position, rules, {moves[place], route_number(moves, place)}));
            }
        });
    return to_array(std::move(actions));
}

RoutedMove legal_move_of(const Game& game, std::int64_t action) {
    const std::optional<RoutedMove> move = move_of(game.position(), game.rules(), action);
    if (!move) {
        throw IllegalMove("action " + std::to_string(action) + " is illegal here");
    }
    return *move;
}

// Calls keep the GIL, so threads that share these games take turns. Each is one short pass.
class Games : public Exposed {
  public:
    using Finished = std::map<std::size_t, Game>;

    Games(const py::object& starts, const Rules& rules) : rules_(rules) {
        for (const Position& start : Positions(starts, rules).unpacked(rules)) {
            games_.emplace_back(rules, start);
        }
    }

    // From the parts of another.
    Games(std::vector<Game> games, const Rules& rules, const Finished& finished)
        : rules_(rules), games_(std::move(games)) {
        for (const auto& [number, game] : finished) {
            ended_.push_back(number);
            finals_.push_back(game);
        }
        const auto fits = [&](const Game& game) { return game.rules() == rules; };
        if (!std::ranges::all_of(games_, fits) || !std::ranges::all_of(finals_, fits)) {
            throw py::value_error("the games must all have the same rules");
        }
    }

    py::tuple parts() const {
        return py::make_tuple(std::vector(games_), Rules(rules_), finished());
    }

    Game board(std::size_t game) const { return games_.at(game); }

    // The games that the last step ended, by their numbers.
    Finished finished() const {
        Finished games;
        for (std::size_t i = 0; i < ended_.size(); ++i) {
            games.emplace(ended_[i], finals_[i]);
        }
        return games;
    }

    // One action in each game, or none at all if any is illegal. Returns what each mover won (1, 0
    // or -1) and whether the game ended. Such a game begins again.
    py::tuple step(const Numbers& actions) {
        if (actions.ndim() != 1 || actions.size() != size()) {
            throw py::value_error("there must be one action for each of the " +
                                  std::to_string(size()) + " games");
        }
        Array<float> rewards(size());
        Array<bool> ended(size());
        std::vector<RoutedMove> moves(games_.size());
        run_fast([&, chosen = actions.data(), won = rewards.mutable_data(),
                  over = ended.mutable_data()]() KINGME_INLINE_LAMBDA {
            for (std::size_t i = 0; i < games_.size(); ++i) {
                prefetch(&games_[i].plies().back() + 1); // where the move will be written
                const std::optional<RoutedMove> move =
                    move_of(games_[i].position(), rules_, chosen[i]);
                if (!move) {
                    throw IllegalMove("action " + std::to_string(chosen[i]) +
                                      " is illegal in game " + std::to_string(i));
                }
                moves[i] = *move;
            }
            ended_.clear();
            for (std::size_t i = 0; i < games_.size(); ++i) {
                const Side mover = games_[i].position().side;
                games_[i].push(moves[i]);
                const Ending ending = games_[i].ending();
                won[i] = 0;
                over[i] = ending != Ending::none;
                if (over[i]) {
                    if (const std::optional<Side> winner = games_[i].winner(ending)) {
                        won[i] = *winner == mover ? 1 : -1;
                    }
                    restart(i);
                }
            }
        });
        return py::make_tuple(rewards, ended);
    }

    // The planes, the action masks and the sides to move.
    py::tuple observations() const {
        const py::ssize_t squares = rules_.square_count();
        const py::ssize_t actions = action_count(rules_);
        Array<std::int8_t> planes({size(), py::ssize_t{plane_count}, squares});
        Array<std::int8_t> masks({size(), actions});
        Array<std::int8_t> turns(size());
        std::memset(masks.mutable_data(), 0, masks.nbytes());
        run_fast([&, plane = planes.mutable_data(), mask = masks.mutable_data(),
                  turn = turns.mutable_data()]() KINGME_INLINE_LAMBDA {
            const Rules rules = rules_; // a copy, which the stores below cannot change
            for (py::ssize_t i = 0; i < size(); ++i) {
                // Each history is a block of its own, so the processor cannot guess the next.
                prefetch(&games_[std::min(i + 8, size() - 1)].position());
                const Position& position = games_[i].position();
                const Position seen = position.for_mover(rules);
                write_planes(seen, rules, plane + (plane_count * squares * i));
                write_mask(seen, rules, mask + (actions * i));
                turn[i] = static_cast<std::int8_t>(position.side);
            }
        });
        return py::make_tuple(planes, masks, turns);
    }

  private:
    py::ssize_t size() const { return static_cast<py::ssize_t>(games_.size()); }

    // The finished game changes places with an earlier one, so that no history is copied.
    void restart(std::size_t game) {
        if (finals_.size() == ended_.size()) {
            finals_.emplace_back(rules_, games_[game].position());
        }
        Game& kept = finals_[ended_.size()];
        std::swap(kept, games_[game]);
        games_[game].restart(kept.plies()[0].position);
        ended_.push_back(game);
    }

    Rules rules_;
    std::vector<Game> games_;
    std::vector<std::size_t> ended_;
    std::vector<Game> finals_; // one for each of ended_, and then spares
};

} // namespace

void bind_games(py::module_& module) {
    py::class_<Games>(module, "Games")
        .def(py::init<const py::object&, const Rules&>(), "starts"_a, "rules"_a)
        .def(py::init<std::vector<Game>, const Rules&, const Games::Finished&>())
        .def(
            "__reduce__",
            [](const Games& games) { return py::make_tuple(py::type::of<Games>(), games.parts()); })
        .def("board", &Games::board, "game"_a)
        .def("finished", &Games::finished)
        .def("step", &Games::step, "actions"_a)
        .def("observations", &Games::observations);
    module.def("action_count", &action_count, "rules"_a, "How many action numbers there are.");
    module.def("observe", &observe, "board"_a, "The planes and the action mask of one board.");
    module.def("batch_planes", &batch_planes, "positions"_a, "rules"_a,
               "int8 (n, 4, squares), from the mover's side: its men, the other's men, its kings "
               "and the other's kings.");
    module.def("action_masks", &action_masks, "positions"_a, "rules"_a,
               "int8 (n, actions): 1 for each legal action.");
    module.def("batch_actions", &batch_actions, "positions"_a, "rules"_a,
               "The action that leads to each row of successors(positions, rules).");
    module.def(
        "move_of_action",
        [](const Game& game, std::int64_t action) {
            return Route::of(legal_move_of(game, action), game.position(), game.rules());
        },
        "board"_a, "action"_a, "The legal move that an action names.");
    module.def(
        "action_of_move",
        [](const Game& game, const Route& move) {
            return action_of(game.position(), game.rules(),
                             find_move(move, game.position(), game.rules()));
        },
        "board"_a, "move"_a);
    module.def(
        "push_action",
        [](Game& game, std::int64_t action) { game.push(legal_move_of(game, action)); }, "board"_a,
        "action"_a);
}

} // namespace kingme::bindings
