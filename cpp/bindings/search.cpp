// The search.
#include <pybind11/stl.h>

#include <cmath>
#include <map>
#include <optional>

#include "bindings/arrays.hpp"
#include "bindings/bindings.hpp"
#include "bindings/tables.hpp"
#include "board/route.hpp"
#include "search/engine.hpp"

namespace kingme::bindings {
namespace {

using namespace py::literals;

SearchOptions make_options(const Rules& rules, bool extensions, bool pruning, bool quiet_evaluator,
                           const std::map<std::string, int>& tuning) {
    SearchOptions options{extensions, pruning, Tuning::for_rules(rules), quiet_evaluator};
    const std::map<std::string, int Tuning::*> fields = {
        {"aspiration_window", &Tuning::aspiration_window},
        {"futility_depth", &Tuning::futility_depth},
        {"futility_below", &Tuning::futility_below},
        {"futility_above", &Tuning::futility_above},
        {"futility_margin", &Tuning::futility_margin},
        {"threat_margin", &Tuning::threat_margin},
        {"shot_margin", &Tuning::shot_margin},
        {"probcut_depth", &Tuning::probcut_depth},
        {"probcut_margin", &Tuning::probcut_margin},
        {"probcut_margin_per_ply", &Tuning::probcut_margin_per_ply},
        {"probcut_share", &Tuning::probcut_share},
        {"probcut_whole_depth", &Tuning::probcut_whole_depth},
        {"reduction_base", &Tuning::reduction_base},
        {"reduction_scale", &Tuning::reduction_scale},
        {"reduction_history", &Tuning::reduction_history},
        {"reduction_offer", &Tuning::reduction_offer},
        {"reduction_behind", &Tuning::reduction_behind},
        {"reduction_keeps", &Tuning::reduction_keeps},
        {"unhashed_depth", &Tuning::unhashed_depth},
        {"offer_penalty", &Tuning::offer_penalty},
        {"fade_from", &Tuning::fade_from},
    };
    for (const auto& [name, number] : tuning) {
        if (!fields.contains(name)) {
            throw py::value_error("the search has no setting '" + name + "'");
        }
        // Within these, no margin overflows.
        const int most = name == "offer_penalty"                                  ? 50000
                         : name.starts_with("reduction") || name == "shot_margin" ? 1000
                         : name == "probcut_share"                                ? 90
                                                                                  : 100;
        if (number < 0 || number > most) {
            throw py::value_error(name + " must be from 0 to " + std::to_string(most));
        }
        options.tuning.*fields.at(name) = number;
    }
    return options;
}

Limits make_limits(std::optional<int> depth, std::optional<std::uint64_t> nodes,
                   std::optional<double> seconds, std::optional<double> aim) {
    const Limits none;
    return {depth.value_or(none.depth), nodes.value_or(none.nodes), seconds.value_or(none.seconds),
            aim.value_or(none.aim)};
}

py::tuple describe(const Found& found, const Game& game) {
    Position position = game.position();
    py::list pv;
    for (const Move move : found.pv) {
        pv.append(Route::of({move}, position, game.rules()));
        position = position.after(move, game.rules());
    }
    const std::optional<int> plies =
        is_decided(found.score) ? std::optional(plies_to_end(found.score)) : std::nullopt;
    return py::make_tuple(pv, found.value, plies, found.depth, found.nodes);
}

class GuardedEngine : public Exposed {
  public:
    GuardedEngine(const std::shared_ptr<Evaluator>& evaluator, const SearchOptions& options,
                  std::size_t hash_bytes, int threads)
        : engine_(evaluator, options, hash_bytes, threads) {}

    void new_game(std::optional<std::uint64_t> seed) {
        const Claim claim(busy_);
        const py::gil_scoped_release released;
        engine_.forget();
        random_ = seed ? std::optional(Random(*seed)) : std::nullopt;
    }

    // The board is a copy, since another thread may change the caller's.
    py::tuple search(Game game, const Limits& limits, const OwnedTables* tables,
                     const StopFlag* stop, const std::optional<py::function>& report) {
        const Claim claim(busy_);
        if (game.rules() != engine_.rules() || !can_move(game.position(), game.rules())) {
            throw py::value_error("the board must have the engine's rules and a legal move");
        }
        Task task;
        prepare(task, game, limits, tables);
        if (report) {
            task.report = [&](const Found& found) {
                const py::gil_scoped_acquire gil;
                (*report)(describe(found, game));
            };
        }
        const auto work = [&](const Interrupt& interrupt) {
            task.interrupt = &interrupt;
            return engine_.search(task);
        };
        return describe(interruptibly(work, stop), game);
    }

    // The value of each position, and the plies to a proved end or else -1.
    py::tuple search_each(const py::object& given, const Limits& limits, const OwnedTables* tables,
                          const StopFlag* stop) {
        const Claim claim(busy_);
        const Rules& rules = engine_.rules();
        const std::vector<Position> rows = Positions(given, rules).unpacked(rules);
        Game game(rules, Position::start(rules));
        Task task;
        prepare(task, game, limits, tables);
        std::vector<double> values(rows.size());
        std::vector<int> plies(rows.size());
        const auto work = [&](const Interrupt& interrupt) {
            task.interrupt = &interrupt;
            for (std::size_t i = 0; i < rows.size() && !interrupt(); ++i) {
                if (i % Engine::prefetch_roots == 0) {
                    const std::size_t size = std::min(rows.size() - i, Engine::prefetch_roots);
                    engine_.prefetch(std::span(rows).subspan(i, size), limits.depth);
                }
                game.restart(rows[i]);
                values[i] = result_of(game);
                if (std::isnan(values[i])) {
                    const Found& found = engine_.search(task);
                    values[i] = found.value;
                    plies[i] = is_decided(found.score) ? plies_to_end(found.score) : -1;
                }
            }
            return true;
        };
        interruptibly(work, stop);
        return py::make_tuple(to_array(std::move(values)), to_array(std::move(plies)));
    }

  private:
    void prepare(Task& task, const Game& game, const Limits& limits, const OwnedTables* tables) {
        if (tables != nullptr && tables->tables.rules() != game.rules()) {
            throw py::value_error("the tables must have the engine's rules");
        }
        task.tables = tables != nullptr ? &tables->tables : nullptr;
        task.start = std::chrono::steady_clock::now();
        task.game = &game;
        task.limits = limits;
        task.random = random_ ? &*random_ : nullptr;
    }

    struct Claim {
        explicit Claim(std::atomic<bool>& busy) : flag(busy) {
            if (flag.exchange(true)) {
                throw std::runtime_error("this engine is already searching: a search cannot start "
                                         "another on the same engine");
            }
        }
        Claim(const Claim&) = delete;
        Claim& operator=(const Claim&) = delete;
        ~Claim() { flag = false; }

        std::atomic<bool>& flag;
    };

    Engine engine_;
    std::optional<Random> random_;
    std::atomic<bool> busy_ = false;
};

} // namespace

void bind_search(const py::module_& module) {
    module.attr("MAX_DEPTH") = max_depth;
    py::class_<StopFlag>(module, "StopFlag")
        .def(py::init())
        .def("set", [](StopFlag& flag) { flag.raised = true; })
        .def("is_set", [](const StopFlag& flag) { return flag.raised.load(); });
    py::class_<SearchOptions>(module, "SearchOptions")
        .def(py::init(&make_options), "rules"_a, "extensions"_a, "pruning"_a, "quiet_evaluator"_a,
             "tuning"_a = py::dict());
    py::class_<Limits>(module, "Limits")
        .def(py::init(&make_limits), "depth"_a = py::none(), "nodes"_a = py::none(),
             "seconds"_a = py::none(), "aim"_a = py::none());
    py::class_<GuardedEngine>(module, "Engine")
        .def(py::init<const std::shared_ptr<Evaluator>&, const SearchOptions&, std::size_t, int>(),
             "evaluator"_a.none(false), "options"_a, "hash_bytes"_a, "threads"_a)
        .def("search_each", &GuardedEngine::search_each, "positions"_a, "limits"_a, "tables"_a,
             "stop"_a)
        .def("new_game", &GuardedEngine::new_game, "seed"_a)
        .def("search", &GuardedEngine::search, "board"_a, "limits"_a, "tables"_a, "stop"_a,
             "report"_a);
}

} // namespace kingme::bindings
