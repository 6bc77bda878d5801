// The batch primitives that the solver builds, compresses and checks tables of results with.
#include <pybind11/stl.h>

#include <mutex>
#include <utility>

#include "bindings/arrays.hpp"
#include "bindings/bindings.hpp"
#include "bindings/tables.hpp"
#include "tables/king_games.hpp"

namespace kingme::bindings {
namespace {

using namespace py::literals;

struct OwnedGames : Exposed {
    OwnedGames(const Rules& rules, const Material& material, bool stamps)
        : games(rules, material, stamps) {}

    // Without the GIL, and one thread at a time.
    template <class Work> auto run(const Work& work) {
        const py::gil_scoped_release released;
        const std::scoped_lock lock(mutex);
        return work();
    }

    KingGames games;
    std::mutex mutex;
};

void require_range(std::uint64_t first, std::uint64_t last, std::uint64_t size) {
    if (first > last || last > size) {
        throw std::out_of_range("a range is outside its slice");
    }
}

void require_plain(std::size_t bytes, const Pair& pair) {
    if (bytes != plain_size(pair.size())) {
        throw std::invalid_argument("plain results take two bits for each position of the pair");
    }
}

py::array advancement(OwnedGames& owned, std::uint64_t first, std::uint64_t last) {
    require_range(first, last, owned.games.game_count());
    std::vector<std::int8_t> rows(last - first);
    owned.run([&] { owned.games.advancement(first, rows); });
    return to_array(std::move(rows));
}

std::size_t load(OwnedGames& owned, const Array<std::int64_t>& games) {
    return owned.run([&] {
        owned.games.load(view(games));
        return owned.games.row_count();
    });
}

void follow_exits(OwnedGames& owned, const OwnedTables& tables, const Array<std::uint8_t>& plain,
                  std::size_t first, std::size_t last) {
    if (plain.size() > 0) {
        require_plain(plain.size(), owned.games.pair());
    }
    owned.run([&] {
        require_range(first, last, owned.games.row_count());
        owned.games.follow_exits(tables.tables, view(plain), first, last);
    });
}

py::array sweep(OwnedGames& owned, const Array<std::int64_t>& games) {
    std::vector<std::int64_t> changed;
    owned.run([&] {
        for (const std::int64_t game : view(games)) {
            if (game < 0 || std::cmp_greater_equal(game, owned.games.loaded())) {
                throw std::out_of_range("a game is not loaded");
            }
            if (owned.games.sweep(game)) {
                changed.push_back(game);
            }
        }
    });
    return to_array(std::move(changed));
}

void store(OwnedGames& owned, Array<std::uint8_t>& plain, std::size_t first, std::size_t last) {
    require_plain(plain.size(), owned.games.pair());
    const std::span bytes(plain.mutable_data(), plain.size());
    owned.run([&] {
        require_range(first, last, owned.games.row_count());
        owned.games.store(bytes, first, last);
    });
}

// One number for each position.
template <auto Ask> py::array ask(OwnedGames& owned, const py::object& given) {
    const Rules& rules = owned.games.pair().rules();
    const std::vector<Position> positions = Positions(given, rules).unpacked(rules);
    std::vector<std::int64_t> answers;
    owned.run([&] {
        for (const Position& position : positions) {
            answers.push_back(static_cast<std::int64_t>((owned.games.*Ask)(position)));
        }
    });
    return to_array(std::move(answers));
}

py::array runs(OwnedGames& owned, const Array<std::uint8_t>& plain, std::uint64_t first,
               std::uint32_t count) {
    const Pair& pair = owned.games.pair();
    require_plain(plain.size(), pair);
    require_range(first, first + count, pair.size());
    auto found =
        owned.run([&] { return find_runs(pair, view(plain), owned.games.forced(), first, count); });
    const auto size = static_cast<py::ssize_t>(found.size());
    return hand_over<std::uint32_t>(std::move(found), {size, 3});
}

py::tuple encode(const Array<std::uint32_t>& runs, const Array<std::uint8_t>& code_lengths) {
    std::vector<Run> copy(runs.size() / 3);
    for (std::size_t i = 0; i < copy.size(); ++i) {
        copy[i] = {runs.data()[3 * i], runs.data()[(3 * i) + 1], runs.data()[(3 * i) + 2]};
    }
    const std::vector<std::uint8_t> lengths = to_vector(code_lengths);
    Lines lines = interruptibly([&](const Interrupt&) { return encode_runs(copy, lengths); });
    return py::make_tuple(to_array(std::move(lines.bytes)), to_array(std::move(lines.starts)),
                          to_array(std::move(lines.uses)));
}

// For each position of a range: what its moves lead to in the plain tables, by the move generator
// alone; what they hold for it; and what the compact ones hold for it, or the same again if they
// leave it out.
py::array look_ahead(const OwnedTables& plain, const OwnedTables& compact, const Material& material,
                     std::uint64_t first, std::uint32_t count) {
    const Rules& rules = plain.tables.rules();
    if (compact.tables.rules() != rules) {
        throw std::invalid_argument("the tables must have the same rules");
    }
    const Pair& pair = compact.tables.pair_of(material);
    require_range(first, first + count, pair.size());
    std::vector<std::uint8_t> results(3 * std::size_t{count});
    const auto stored = std::span(results).last(count);
    compact.tables.runs_of(material).read(first, stored);
    Pair::Cursor cursor;
    for_each_index(count, [&](std::size_t i) KINGME_INLINE_LAMBDA {
        const Position position = pair.position_at(first + i, cursor);
        // With White to move, the successors need no turning.
        results[i] = best_result(position.mirrored(rules), rules,
                                 [&](const Position& next)
                                     KINGME_INLINE_LAMBDA { return plain.tables.result(next); });
        results[count + i] = plain.tables.result(position);
        if (stored[i] != results[i] && is_left_out(position, pair, pair.half_of(first + i))) {
            stored[i] = results[i];
        }
    });
    return hand_over<std::uint8_t>(std::move(results), {3, py::ssize_t{count}});
}

} // namespace

void bind_results(py::module_& module) {
    module.attr("RUN_CODE") =
        py::make_tuple(run_contexts, run_symbols, longest_code, line_size, lines_a_page);
    module.def("encode_runs", &encode, "runs"_a, "code_lengths"_a);
    module.def("look_ahead", &look_ahead, "plain"_a, "compact"_a, "material"_a, "first"_a,
               "count"_a);
    py::class_<OwnedGames>(module, "KingGames")
        .def(py::init<const Rules&, const Material&, bool>(), "rules"_a, "material"_a, "stamps"_a)
        .def("advancement", &advancement, "first"_a, "last"_a)
        .def("load", &load, "games"_a)
        .def("follow_exits", &follow_exits, "tables"_a, "plain"_a, "first"_a, "last"_a)
        .def("sweep", &sweep, "games"_a)
        .def("store", &store, "plain"_a.noconvert(), "first"_a, "last"_a)
        .def("runs", &runs, "plain"_a, "first"_a, "count"_a)
        .def("games_of", &ask<&KingGames::game_of>, "positions"_a)
        .def("stamps", &ask<&KingGames::stamp>, "positions"_a);
}

} // namespace kingme::bindings
