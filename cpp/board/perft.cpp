#include "board/perft.hpp"

#include <stdexcept>
#include <string>

#include "board/movegen.hpp"

namespace kingme {
namespace {

constexpr int max_perft_depth = 100;
constexpr int uninterrupted_depth = 5;

struct Walk {
    Rules rules;
    const Interrupt* interrupt;
};

template <class Isa> struct CountLeaves {
    KINGME_INLINE std::uint64_t operator()(const Walk* walk, const Position* from,
                                           int depth) const {
        const Position position = *from;
        const Rules& rules = walk->rules;
        std::uint64_t leaves = 0;
        if (depth == 2) {
            for_each_move(position, rules, [&](Move move) KINGME_INLINE_LAMBDA {
                leaves += count_moves(position.after(move, rules), rules);
            });
        } else if (depth <= uninterrupted_depth || !(*walk->interrupt)()) {
            for_each_move(position, rules, [&](Move move) KINGME_INLINE_LAMBDA {
                const Position next = position.after(move, rules);
                leaves += Isa::run(CountLeaves{}, walk, &next, depth - 1);
            });
        }
        return leaves;
    }
};

} // namespace

std::uint64_t perft(const Position& position, const Rules& rules, int depth,
                    const Interrupt& interrupt) {
    if (depth < 0 || depth > max_perft_depth) {
        throw std::invalid_argument("depth must be from 0 to " + std::to_string(max_perft_depth) +
                                    ", not " + std::to_string(depth));
    }
    if (depth < 2) {
        return depth == 0 ? 1 : count_moves(position, rules);
    }
    const Walk walk{rules, &interrupt};
    return with_best_isa(
        [&]<class Isa>(Isa) { return Isa::run(CountLeaves<Isa>{}, &walk, &position, depth); });
}

} // namespace kingme
