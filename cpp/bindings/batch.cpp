// The rules over arrays of positions.
#include <pybind11/stl.h>

#include <cstring>

#include "bindings/arrays.hpp"
#include "bindings/bindings.hpp"
#include "board/actions.hpp"
#include "board/game.hpp"
#include "eval/feature_block.hpp"
#include "eval/library.hpp"
#include "selfplay/play.hpp"

namespace kingme::bindings {
namespace {

using namespace py::literals;

void require_rules(const Game& game, const Rules& rules) {
    if (game.rules() != rules) {
        throw py::value_error(py::str("the board has {}, but {} are needed here")
                                  .format(Rules(game.rules()), Rules(rules)));
    }
}

py::array pack_line(const Game& game, const Rules& rules) {
    require_rules(game, rules);
    Batch rows(rules);
    for (const Ply& ply : game.plies()) {
        rows.push_back(pack(ply.position, rules));
    }
    return to_array(std::move(rows));
}

py::array pack_boards(const py::iterable& boards, const Rules& rules) {
    Batch rows(rules);
    for (const py::handle item : boards) {
        if (!py::isinstance<Game>(item)) {
            throw py::type_error("expected a Board, not " +
                                 std::string(py::repr(py::type::of(item))));
        }
        const auto& game = item.cast<const Game&>();
        require_rules(game, rules);
        rows.push_back(pack(game.position(), rules));
    }
    return to_array(std::move(rows));
}

std::vector<Game> unpack_boards(const py::object& given, const Rules& rules) {
    std::vector<Game> boards;
    for_each_position(Positions(given, rules), rules, [&](std::size_t, const Position& position) {
        boards.emplace_back(rules, position);
    });
    return boards;
}

py::tuple successors(const py::object& given, const Rules& rules) {
    const Positions positions(given, rules);
    Batch children(rules);
    children.reserve(8 * positions.rows().size()); // more than the usual number of moves
    std::vector<std::int64_t> offsets(positions.rows().size() + 1);
    for_each_position(positions, rules,
                      [&](std::size_t i, const Position& position) KINGME_INLINE_LAMBDA {
                          for (const Move move : legal_moves(position, rules)) {
                              children.push_back(pack(position.after(move, rules), rules));
                          }
                          offsets[i + 1] = static_cast<std::int64_t>(children.size());
                      });
    return py::make_tuple(to_array(std::move(children)), to_array(std::move(offsets)));
}

py::array batch_features(const py::object& given, const Rules& rules) {
    if (!rules.is_english()) {
        return map_positions<std::int8_t>(
            given, rules, feature_count,
            [&](const Position& p, std::int8_t* out) KINGME_INLINE_LAMBDA {
                std::ranges::transform(features<Draughts>(p, rules), out,
                                       [](int x) { return static_cast<std::int8_t>(x); });
            });
    }
    const Positions positions(given, rules);
    Array<std::int8_t> result({positions.size(), py::ssize_t{feature_count}});
    std::int8_t* const first = result.mutable_data();
    FeatureBlock block;
    for_each_position(
        positions, rules, [&](std::size_t i, const Position& position) KINGME_INLINE_LAMBDA {
            const auto last = static_cast<int>(i % FeatureBlock::capacity);
            block.set(last, position);
            if (last + 1 < FeatureBlock::capacity && i + 1 < positions.rows().size()) {
                return;
            }
            block.find_threats(last + 1, rules);
            std::int8_t* out = first + ((i - last) * feature_count);
            for (int row = 0; row <= last; ++row) {
                for (const int feature : block.features(row, rules)) {
                    *out++ = static_cast<std::int8_t>(feature);
                }
            }
        });
    return result;
}

// One row for each square. NumPy is several times as fast along such long rows as along a board.
template <class Word> py::array square_rows(const py::object& given, const Rules& rules) {
    constexpr std::size_t block = 256;
    const Positions positions(given, rules);
    const auto rows = positions.rows();
    const int squares = rules.square_count();
    Array<std::int8_t> result({py::ssize_t{squares}, positions.size()});
    std::int8_t* const out = result.mutable_data();
    for_each_index((rows.size() + block - 1) / block, [&](std::size_t part) KINGME_INLINE_LAMBDA {
        const std::size_t size = std::min(block, rows.size() - (part * block));
        std::array<Word, block> blacks;
        std::array<Word, block> whites;
        std::array<Word, block> kings;
        for (std::size_t i = 0; i < size; ++i) {
            const Packed row = rows[(part * block) + i];
            unpack(row, rules); // for its checks
            blacks[i] = static_cast<Word>(row.blacks);
            whites[i] = static_cast<Word>(row.whites);
            kings[i] = static_cast<Word>(row.kings);
        }
        for (int square = 0; square < squares; ++square) {
            std::int8_t* const __restrict line = out + (square * rows.size()) + (part * block);
            for (std::size_t i = 0; i < size; ++i) {
                const auto piece = ((blacks[i] >> square) & 1) - ((whites[i] >> square) & 1);
                line[i] = static_cast<std::int8_t>(piece << ((kings[i] >> square) & 1));
            }
        }
    });
    return result;
}

py::array random_walks(const py::object& given, const Rules& rules,
                       const Array<std::int64_t>& plies, const Array<std::uint64_t>& seeds) {
    constexpr std::int64_t longest = 1000;
    const Positions positions(given, rules);
    if (plies.size() != positions.size() || seeds.size() != positions.size()) {
        throw py::value_error("there must be one length and one seed for each position");
    }
    return map_to_batch(given, rules, [&](std::size_t i, const Position& position) {
        const auto length = static_cast<int>(std::clamp<std::int64_t>(plies.data()[i], 0, longest));
        return pack(random_walk(position, rules, length, Random(seeds.data()[i])), rules);
    });
}

} // namespace

void bind_batch(py::module_& module) {
    module.def("pack", &pack_boards, "boards"_a, "rules"_a);
    module.def("line", &pack_line, "board"_a, "rules"_a);
    module.def("unpack", &unpack_boards, "positions"_a, "rules"_a,
               "A Board for each position, with no history.");
    module.def("successors", &successors, "positions"_a, "rules"_a,
               "(children, offsets): position i leads to children[offsets[i]:offsets[i + 1]], in "
               "the order of its legal moves.");
    module.def(
        "square_rows",
        [](const py::object& positions, const Rules& rules) {
            return rules.is_wide() ? square_rows<std::uint64_t>(positions, rules)
                                   : square_rows<std::uint32_t>(positions, rules);
        },
        "positions"_a, "rules"_a);
    module.def("random_walks", &random_walks, "positions"_a, "rules"_a, "plies"_a, "seeds"_a);
    module.def(
        "count_moves",
        [](const py::object& positions, const Rules& rules) {
            return map_positions<std::int32_t>(
                positions, rules, 0,
                [&](const Position& p, std::int32_t* out)
                    KINGME_INLINE_LAMBDA { *out = count_moves(p, rules); });
        },
        "positions"_a, "rules"_a, "The number of legal moves in each position.");
    module.def(
        "can_move",
        [](const py::object& positions, const Rules& rules) {
            return map_positions<bool>(positions, rules, 0,
                                       [&](const Position& p, bool* out)
                                           KINGME_INLINE_LAMBDA { *out = can_move(p, rules); });
        },
        "positions"_a, "rules"_a, "Whether the side to move has a move, in each position.");
    module.def(
        "can_capture",
        [](const py::object& positions, const Rules& rules) {
            return map_positions<bool>(positions, rules, 0,
                                       [&](const Position& p, bool* out)
                                           KINGME_INLINE_LAMBDA { *out = can_capture(p, rules); });
        },
        "positions"_a, "rules"_a, "Whether the side to move has a capture, in each position.");
    module.def("batch_features", &batch_features, "positions"_a, "rules"_a,
               "The six features of each position, as an (n, 6) array.");
    module.attr("FEATURE_NAMES") = py::tuple(py::cast(library_names));
    module.def(
        "library_features",
        [](const py::object& positions, const Rules& rules) {
            return map_positions<int>(positions, rules, library_size,
                                      [&](const Position& p, int* out) KINGME_INLINE_LAMBDA {
                                          std::ranges::copy(library_features(p, rules), out);
                                      });
        },
        "positions"_a, "rules"_a);
    module.def(
        "squares",
        [](const py::object& positions, const Rules& rules) {
            const int squares = rules.square_count();
            return map_positions<std::int8_t>(
                positions, rules, squares,
                [&](const Position& p, std::int8_t* out) KINGME_INLINE_LAMBDA {
                    const Packed sets = pack(p, rules);
                    write_squares(out, squares, [&](const auto& as_bytes) KINGME_INLINE_LAMBDA {
                        const std::uint64_t blacks = as_bytes(sets.blacks);
                        const std::uint64_t whites = as_bytes(sets.whites);
                        const std::uint64_t kings = as_bytes(sets.kings);
                        return blacks + (blacks & kings) + (whites * 255) - (whites & kings);
                    });
                });
        },
        "positions"_a, "rules"_a,
        "One column for each square: 1 and 2 are Black's men and kings, -1 and -2 White's.");
    module.def(
        "mirror",
        [](const py::object& positions, const Rules& rules) {
            return map_to_batch(positions, rules, [&](std::size_t, const Position& p) {
                return pack(p.mirrored(rules), rules);
            });
        },
        "positions"_a, "rules"_a);
    module.def(
        "mover_planes",
        [](const py::object& positions, const Rules& rules) {
            return map_to_batch(positions, rules,
                                [&](std::size_t, const Position& p) KINGME_INLINE_LAMBDA {
                                    return std::bit_cast<Packed>(mover_planes(p, rules));
                                });
        },
        "positions"_a, "rules"_a);
}

} // namespace kingme::bindings
