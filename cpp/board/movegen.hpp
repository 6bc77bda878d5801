// The move generator, for every size and rule option.
#pragma once

#include <array>
#include <cstddef>

#include "board/position.hpp"

namespace kingme {

// Single steps or jumps in bulk. Each is named by its end nearer to Black's back row; the low
// half of a word holds those along the 4-diagonals, and the high half the 5-diagonals.
struct Steps {
    Bitboard down; // toward White's side
    Bitboard up;

    bool any() const { return (down | up) != 0; }
    KINGME_INLINE int size() const { return count(down) + count(up); }
};

KINGME_INLINE Steps steps_of(Bitboard down, Bitboard up, Bitboard empty) {
    return {(down & (empty >> 4)) | ((down & (empty >> 5)) << 32),
            (empty & (up >> 4)) | ((empty & (up >> 5)) << 32)};
}

KINGME_INLINE Steps jumps_of(Bitboard down, Bitboard up, Bitboard prey, Bitboard empty) {
    return {(down & (prey >> 4) & (empty >> 8)) | ((down & (prey >> 5) & (empty >> 10)) << 32),
            (empty & (prey >> 4) & (up >> 8)) | ((empty & (prey >> 5) & (up >> 10)) << 32)};
}

// The squares that a word of Steps reaches `distance` steps from its named ends.
KINGME_INLINE Bitboard along(Bitboard word, int distance) {
    return ((word & 0xFFFFFFFFULL) << (4 * distance)) | ((word >> 32) << (5 * distance));
}

KINGME_INLINE Bitboard landings(Steps jumps) { return along(jumps.down, 2) | along(jumps.up, 0); }

// All ones if this side's men move down the board.
KINGME_INLINE Bitboard men_move_down(Side side) { return Bitboard{side} - 1; }

KINGME_INLINE Bitboard down_movers(const Position& p) {
    return p.own & (p.kings | men_move_down(p.side));
}

KINGME_INLINE Bitboard up_movers(const Position& p) {
    return p.own & (p.kings | ~men_move_down(p.side));
}

KINGME_INLINE Steps quiet_steps(const Position& p, const Rules& rules) {
    return steps_of(down_movers(p), up_movers(p), p.empty(rules));
}

KINGME_INLINE Steps first_jumps(const Position& p, const Rules& rules) {
    return jumps_of(down_movers(p), up_movers(p), p.other, p.empty(rules));
}

KINGME_INLINE bool can_capture(const Position& p, const Rules& rules) {
    // first_jumps(p, rules).any(), without the work of keeping the jumps apart.
    const Bitboard down = down_movers(p);
    const Bitboard up = up_movers(p);
    const Bitboard empty = p.empty(rules);
    const auto along_diagonal = [&](int step) KINGME_INLINE_LAMBDA {
        return ((down << step) & (empty >> step)) | ((empty << step) & (up >> step));
    };
    return ((along_diagonal(4) | along_diagonal(5)) & p.other) != 0;
}

KINGME_INLINE bool can_move(const Position& p, const Rules& rules) {
    return quiet_steps(p, rules).any() || can_capture(p, rules);
}

class MoveList {
  public:
    // The board has 49 steps. Jumps stay within one of four lattices of 8 squares and 9 hops, and
    // none of those has more than 32 routes.
    static constexpr int capacity = 192;

    void clear() { size_ = 0; }
    void add(Move move) { moves_[size_++] = move; }
    int size() const { return size_; }
    bool empty() const { return size_ == 0; }
    Move operator[](int index) const { return moves_[index]; }
    const Move* begin() const { return moves_.data(); }
    const Move* end() const { return moves_.data() + size_; }

  private:
    int size_ = 0;
    std::array<Move, capacity> moves_;
};

// Adds every way to finish `so_far`, a capture of at least one hop.
void finish_capture(const Position& position, const Rules& rules, Move so_far, MoveList& moves);

// The hops that may follow `first`. There are none only if every capture ends after one hop.
KINGME_INLINE Steps second_jumps(const Position& p, const Rules& rules, Steps first) {
    const Bitboard prey = p.other;
    const Bitboard empty = p.empty(rules);
    const Bitboard by_kings = landings(jumps_of(p.own & p.kings, p.own & p.kings, prey, empty));
    return jumps_of(along(first.down, 2) | by_kings, along(first.up, 0) | by_kings, prey, empty);
}

// False only if no two captures share their first hop.
KINGME_INLINE bool may_branch(const Position& p, const Rules& rules) {
    const Bitboard empty = p.empty(rules);
    const auto hop = [&](Bitboard down, Bitboard up) { return jumps_of(down, up, p.other, empty); };
    const Bitboard by_kings = landings(hop(p.own & p.kings, p.own & p.kings));
    const Steps first = first_jumps(p, rules);
    const Steps second = hop(along(first.down, 2), along(first.up, 0));
    const Steps third = hop(along(second.down, 2) | by_kings, along(second.up, 0) | by_kings);
    const Bitboard forks = (second.down & (second.down >> 32)) | (second.up & (second.up >> 30));
    return (forks | third.down | third.up) != 0;
}

// Calls visit(origin, direction) for each of `steps`, which are `length` squares long.
template <class Visit> KINGME_INLINE void for_each_step(Steps steps, int length, Visit visit) {
    while (steps.down != 0) {
        const int index = pop_lowest(steps.down);
        visit(index & 31, index >> 5);
    }
    while (steps.up != 0) {
        const int index = pop_lowest(steps.up);
        visit((index & 31) + (length * (4 + (index >> 5))), 2 + (index >> 5));
    }
}

template <class Visit> KINGME_INLINE void for_each_quiet_move(Steps steps, Visit visit) {
    for_each_step(steps, 1, [&](int from, int direction) KINGME_INLINE_LAMBDA {
        visit(Move(from, from + step_of_direction[direction]));
    });
}

KINGME_INLINE void add_captures(const Position& p, const Rules& rules, Steps jumps,
                                MoveList& moves) {
    const bool longer = second_jumps(p, rules, jumps).any();
    for_each_step(jumps, 2, [&](int from, int direction) KINGME_INLINE_LAMBDA {
        const Move hop = Move(from, from).then_jump(direction);
        if (longer) {
            finish_capture(p, rules, hop, moves);
        } else {
            moves.add(hop);
        }
    });
}

// Returns whether there were any.
template <class Visit>
KINGME_INLINE bool for_each_capture(const Position& p, const Rules& rules, Visit visit) {
    const Steps jumps = first_jumps(p, rules);
    if (!jumps.any()) {
        return false;
    }
    if (!second_jumps(p, rules, jumps).any()) {
        for_each_step(jumps, 2, [&](int from, int direction) KINGME_INLINE_LAMBDA {
            visit(Move(from, from).then_jump(direction));
        });
        return true;
    }
    MoveList captures;
    add_captures(p, rules, jumps, captures);
    for (const Move move : captures) {
        visit(move);
    }
    return true;
}

// Captures come first.
template <class Visit>
KINGME_INLINE void for_each_move(const Position& p, const Rules& rules, Visit visit) {
    if (!for_each_capture(p, rules, visit) || !rules.forced_capture()) {
        for_each_quiet_move(quiet_steps(p, rules), visit);
    }
}

// The same moves, into a list that the caller keeps.
KINGME_INLINE void generate(const Position& p, const Rules& rules, MoveList& moves) {
    moves.clear();
    const Steps jumps = first_jumps(p, rules);
    if (jumps.any()) {
        add_captures(p, rules, jumps, moves);
    }
    if (!jumps.any() || !rules.forced_capture()) {
        for_each_quiet_move(quiet_steps(p, rules),
                            [&](Move move) KINGME_INLINE_LAMBDA { moves.add(move); });
    }
}

KINGME_INLINE MoveList legal_moves(const Position& p, const Rules& rules) {
    MoveList moves;
    generate(p, rules, moves);
    return moves;
}

// Right unless captures branch after their first hop. It has no branches, so loops vectorise.
KINGME_INLINE Bitboard count_first_steps(const Position& p, const Rules& rules) {
    const Steps jumps = first_jumps(p, rules);
    const Steps steps = quiet_steps(p, rules);
    const Bitboard forbidden = rules.forced_capture() ? ~Bitboard{0} : 0;
    const Bitboard allowed = jumps.any() ? ~forbidden : ~Bitboard{0};
    return jumps.size() + Steps{steps.down & allowed, steps.up & allowed}.size();
}

// The moves that `count_first_steps` misses.
KINGME_INLINE int count_branches(const Position& p, const Rules& rules) {
    const Steps jumps = first_jumps(p, rules);
    MoveList moves;
    add_captures(p, rules, jumps, moves);
    return moves.size() - jumps.size();
}

KINGME_INLINE int count_moves(const Position& p, const Rules& rules) {
    const int branches = may_branch(p, rules) ? count_branches(p, rules) : 0;
    return static_cast<int>(count_first_steps(p, rules)) + branches;
}

} // namespace kingme
