// The moves of any variant, by the data of variant.hpp. Routes with the same result are one move.
#pragma once

#include <array>
#include <bit>
#include <cstdint>

#include "board/men_jumps.hpp"

namespace kingme {

// The game interface, which movegen.hpp describes.
struct Draughts {
    static constexpr int bit_count = max_bits;
    static constexpr bool has_giveaway = true;
    static constexpr bool has_endings = true;
    static constexpr bool may_crown_in_passing = true;

    using RouteCounts = std::array<int, MoveList::capacity>;

    static int quiet_ply_limit(const Rules& rules) { return rules.variant().quiet_ply_limit; }

    KINGME_INLINE static auto capture_test(const Rules& rules, Side side) {
        return [&rules, men = MenJumps(rules, side)](const Position& p) KINGME_INLINE_LAMBDA {
            return (men.first(p).all() | (kings_can_capture(p, rules) ? 1 : 0)) != 0;
        };
    }

    KINGME_INLINE static bool can_capture(const Position& p, const Rules& rules) {
        return capture_test(rules, p.side)(p);
    }

    KINGME_INLINE static bool can_step(const Position& p, const Rules& rules) {
        const Bitboard kings = p.own & p.kings;
        const Bitboard down = p.side == black ? p.own : kings;
        const Bitboard up = p.side == black ? kings : p.own;
        const int a = rules.step(0);
        return (((down << a) | (down << (a + 1)) | (up >> a) | (up >> (a + 1))) & p.empty(rules)) !=
               0;
    }

    KINGME_INLINE static int count_steps(const Position& p, const Rules& rules) {
        int steps = 0;
        for_each_reach(
            p, rules, [&](Bitboard targets, int) KINGME_INLINE_LAMBDA { steps += count(targets); });
        return steps;
    }

    template <class Visit>
    KINGME_INLINE static void for_each_step(const Position& p, const Rules& rules, Visit visit) {
        for_each_reach(p, rules, [&](Bitboard targets, int distance) KINGME_INLINE_LAMBDA {
            while (targets != 0) {
                const int to = pop_lowest(targets);
                visit(Move(to - distance, to));
            }
        });
    }

    // `routes`, if given, gets the number of routes of each move.
    KINGME_INLINE static void list_captures(const Position& p, const Rules& rules, MoveList& moves,
                                            RouteCounts* routes = nullptr) {
        moves.clear();
        const MenJumps men(rules, p.side);
        const Jumps jumps = men.first(p);
        const bool by_kings = kings_can_capture(p, rules);
        if (!by_kings && jumps.all() == 0) {
            return;
        }
        const Jumps second = men.next(p, jumps);
        if (by_kings || men.complications(p, jumps, second) != 0) {
            Bitboard starts = by_kings ? p.own & p.kings : 0;
            for (int direction = 0; direction < 4; ++direction) {
                starts |= stepped(jumps.landings[direction], -2 * rules.step(direction));
            }
            walk_captures(p, rules, starts, moves, routes);
            return;
        }
        const bool is_double = second.all() != 0;
        for (int direction = 0; direction < 4; ++direction) {
            const int step = rules.step(direction);
            for (Bitboard rest = (is_double ? second : jumps).landings[direction]; rest != 0;) {
                const int to = pop_lowest(rest);
                int from = to - (2 * step);
                Bitboard taken = bit(to - step);
                if (is_double) {
                    const int first_step = rules.step(jumps.direction_to(from));
                    taken |= bit(from - first_step);
                    from -= 2 * first_step;
                }
                if (routes != nullptr) {
                    (*routes)[moves.size()] = 1;
                }
                moves.add(Move(from, to, taken, false));
            }
        }
    }

    KINGME_INLINE static Bitboard threatened(const Position& p, const Rules& rules) {
        MoveList moves;
        list_captures(p, rules, moves);
        Bitboard taken = 0;
        for (const Move move : moves) {
            taken |= move.captured();
        }
        return taken;
    }

    KINGME_INLINE static std::array<Bitboard, 4> words(const Position& p) {
        return {p.own & ~p.kings, p.other & ~p.kings, p.own & p.kings, p.other & p.kings};
    }

  private:
    KINGME_INLINE static bool kings_can_capture(const Position& p, const Rules& rules) {
        return (p.own & p.kings) != 0 &&
               king_landings(p.own & p.kings, p.other, p.empty(rules), rules) != 0;
    }

    // Where kings land after one jump. Not inlined, which keeps the search small.
    static Bitboard king_landings(Bitboard kings, Bitboard prey, Bitboard empty,
                                  const Rules& rules);

    // Calls visit(targets, distance) for the squares that pieces reach from `distance` bits away.
    template <class Visit>
    KINGME_INLINE static void for_each_reach(const Position& p, const Rules& rules, Visit visit) {
        const Bitboard empty = p.empty(rules);
        const Bitboard kings = p.own & p.kings;
        for (int direction = 2 * p.side; direction < (2 * p.side) + 2; ++direction) {
            visit(stepped(p.own ^ kings, rules.step(direction)) & empty, rules.step(direction));
        }
        for (int direction = 0; kings != 0 && direction < 4; ++direction) {
            const int step = rules.step(direction);
            Bitboard front = stepped(kings, step) & empty;
            for (int distance = step; front != 0; distance += step) {
                visit(front, distance);
                front = rules.variant().kings_fly ? stepped(front, step) & empty : 0;
            }
        }
    }

    // Throws std::length_error if the moves would not fit in the list.
    static void walk_captures(const Position& p, const Rules& rules, Bitboard starts,
                              MoveList& moves, RouteCounts* routes);
};

} // namespace kingme
