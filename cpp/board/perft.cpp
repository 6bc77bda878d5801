#include "board/perft.hpp"

#include <stdexcept>
#include <string>
#include <utility>
#include <vector>

#include "board/movegen.hpp"

namespace kingme {
namespace {

constexpr int max_perft_depth = 100;
constexpr int uninterrupted_depth = 6;

constexpr Side mover_at(int depth, Side at_depth_1) {
    return depth % 2 == 1 ? at_depth_1 : opponent(at_depth_1);
}

// The positions one ply from the leaves wait here, so that vector code counts many at a time.
struct Walk {
    static constexpr int capacity = 512;

    Rules rules;
    Side last_mover;
    std::uint64_t leaves = 0;
    int waiting = 0;
    alignas(64) std::array<Bitboard, capacity> own{};
    alignas(64) std::array<Bitboard, capacity> other{};
    alignas(64) std::array<Bitboard, capacity> kings{};

    KINGME_INLINE Position at(int i) const { return {own[i], other[i], kings[i], last_mover}; }
};

struct CountWaiting {
    KINGME_INLINE void operator()(Walk* walk) const {
        const Rules rules = walk->rules;
        const int size = std::exchange(walk->waiting, 0);
        std::array<Bitboard, Walk::capacity> branching;
        std::uint64_t leaves = 0;
        for (int i = 0; i < size; ++i) {
            const Position position = walk->at(i);
            leaves += count_first_steps(position, rules);
            branching[i] = may_branch(position, rules) ? 1 : 0;
        }
        std::array<int, Walk::capacity> hard;
        int hard_count = 0;
        for (int i = 0; i < size; ++i) {
            hard[hard_count] = i;
            hard_count += static_cast<int>(branching[i]);
        }
        for (int i = 0; i < hard_count; ++i) {
            leaves += count_branches(walk->at(hard[i]), rules);
        }
        walk->leaves += leaves;
    }
};

template <class Isa> struct Descend {
    // The position comes in parts, which travel in registers.
    KINGME_INLINE void operator()(Walk* walk, Bitboard own, Bitboard other, Bitboard kings,
                                  int depth) const {
        const Position position{own, other, kings, mover_at(depth, walk->last_mover)};
        const Rules& rules = walk->rules;
        if (depth == 2) {
            int slot = walk->waiting;
            for_each_move(position, rules, [&](Move move) KINGME_INLINE_LAMBDA {
                const Position next = position.after(move, rules);
                walk->own[slot] = next.own;
                walk->other[slot] = next.other;
                walk->kings[slot++] = next.kings;
            });
            walk->waiting = slot;
            if (slot > Walk::capacity - MoveList::capacity) {
                Isa::run(CountWaiting{}, walk);
            }
        } else {
            for_each_move(position, rules, [&](Move move) KINGME_INLINE_LAMBDA {
                const Position next = position.after(move, rules);
                Isa::run(Descend{}, walk, next.own, next.other, next.kings, depth - 1);
            });
        }
    }
};

// Near the root, the positions wait on the heap: a deep walk must fit a small thread's stack.
template <class Isa>
void walk_from(const Position& root, int depth, Walk& walk, const Interrupt& interrupt) {
    std::vector<std::pair<Position, int>> stack = {{root, depth}};
    while (!stack.empty() && !interrupt()) {
        const auto [position, left] = stack.back();
        stack.pop_back();
        if (left <= uninterrupted_depth) {
            Isa::run(Descend<Isa>{}, &walk, position.own, position.other, position.kings, left);
            continue;
        }
        for (const Move move : legal_moves(position, walk.rules)) {
            stack.emplace_back(position.after(move, walk.rules), left - 1);
        }
    }
    Isa::run(CountWaiting{}, &walk);
}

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
    Walk walk{rules, mover_at(depth, position.side)};
    with_best_isa([&]<class Isa>(Isa) { walk_from<Isa>(position, depth, walk, interrupt); });
    return walk.leaves;
}

} // namespace kingme
