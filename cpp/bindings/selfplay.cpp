// Batches of games for training.
#include <pybind11/stl.h>

#include "bindings/arrays.hpp"
#include "bindings/bindings.hpp"
#include "selfplay/lockstep.hpp"
#include "selfplay/play.hpp"

namespace kingme::bindings {
namespace {

using namespace py::literals;
using Seeds = Array<std::uint64_t>;

std::vector<Position> starts_of(const py::object& given, const Seeds& seeds, const Rules& rules) {
    const Positions positions(given, rules);
    if (seeds.size() != positions.size()) {
        throw py::value_error("there must be one seed for each start");
    }
    return positions.unpacked(rules);
}

py::dict arrays_of(Traces t) {
    const auto take = [](auto& items) { return to_array(std::move(items)); };
    const auto flags = [&](auto& items) { return take(items).view("bool"); };
    return py::dict("boards"_a = take(t.boards), "successors"_a = take(t.successors),
                    "successor_results"_a = take(t.successor_results), "leaves"_a = take(t.leaves),
                    "values"_a = take(t.values), "leaf_is_estimate"_a = flags(t.leaf_is_estimate),
                    "explored"_a = flags(t.explored), "lengths"_a = take(t.lengths),
                    "finals"_a = take(t.finals), "results"_a = take(t.results),
                    "tree_boards"_a = take(t.tree_boards), "tree_values"_a = take(t.tree_values),
                    "tree_bounds"_a = take(t.tree_bounds));
}

py::dict play(const std::shared_ptr<Evaluator>& evaluator, const py::object& given,
              const Seeds& seeds, const PlaySettings& settings, const StopFlag* stop) {
    const std::vector<Position> starts = starts_of(given, seeds, evaluator->rules());
    return arrays_of(interruptibly(
        [&](const Interrupt& interrupt) {
            return play_games(evaluator, settings, starts, view(seeds), interrupt);
        },
        stop));
}

py::dict lockstep(const std::shared_ptr<Evaluator>& evaluator, const py::object& given,
                  const Seeds& seeds, const PlaySettings& settings, const py::function& learner,
                  bool is_policy, const std::optional<py::function>& expert, const StopFlag* stop) {
    const std::vector<Position> starts = starts_of(given, seeds, evaluator->rules());
    OutsidePlayers players{batch_function(learner), is_policy, {}};
    if (expert) {
        players.expert = [&](std::vector<Game> games, std::vector<double> chances) {
            const py::gil_scoped_acquire gil;
            return to_vector<std::int64_t>(
                (*expert)(std::move(games), to_array(std::move(chances))));
        };
    }
    return arrays_of(interruptibly(
        [&](const Interrupt& interrupt) {
            return play_in_lockstep(evaluator, settings, players, starts, view(seeds), interrupt);
        },
        stop));
}

PlaySettings make_settings(const SearchOptions& options, const Limits& limits, double exploration,
                           int patience, double resign, bool record_trees) {
    if (limits.depth < 1) {
        throw py::value_error("play needs a depth of at least 1");
    }
    return {options, limits, exploration, patience, resign, record_trees};
}

} // namespace

void bind_selfplay(py::module_& module) {
    py::class_<PlaySettings>(module, "PlaySettings")
        .def(py::init(&make_settings), "options"_a, "limits"_a, "exploration"_a, "patience"_a,
             "resign"_a, "record_trees"_a);
    module.def("play", &play, "evaluator"_a.none(false), "starts"_a, "seeds"_a, "settings"_a,
               "stop"_a);
    module.def("lockstep", &lockstep, "evaluator"_a.none(false), "starts"_a, "seeds"_a,
               "settings"_a, "learner"_a, "is_policy"_a, "expert"_a, "stop"_a);
}

} // namespace kingme::bindings
