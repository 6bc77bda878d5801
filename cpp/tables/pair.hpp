// A slice and its mirror with the sides swapped, numbered one after the other. Every move that
// neither captures nor crowns stays within the pair.
#pragma once

#include <array>
#include <cstdint>

#include "board/movegen.hpp"
#include "tables/index.hpp"

namespace kingme {

// Calls visit(before, is_legal) for each position from which a step that crowns nothing leads to
// this one. It is not legal if a capture had to be made instead. Both are seen from their mover.
template <class G, class Visit>
KINGME_INLINE void for_each_step_back(const Position& position, const Rules& rules, Visit visit) {
    const Position p = position.passed().for_mover(rules);
    const Position backward{p.own, p.other, p.kings, white}; // so that the men go back
    G::for_each_step(backward, rules, [&](Move move) KINGME_INLINE_LAMBDA {
        const Position before = p.after(move, rules).passed();
        visit(before, !rules.forced_capture() || !G::can_capture(before, rules));
    });
}

class Pair {
  public:
    using Cursor = std::array<SliceIndex::Cursor, 2>;

    Pair(const Rules& rules, const Material& material, const Subsets& subsets)
        : rules_(rules), halves_{SliceIndex(rules, material, subsets),
                                 SliceIndex(rules, swapped(material), subsets)},
          half_size_(halves_[0].size()),
          second_start_(material == swapped(material) ? 0 : half_size_),
          crowded_(2 * (material[0] + material[1] + material[2] + material[3]) >=
                   rules.square_count()) {}

    const Rules& rules() const { return rules_; }
    std::uint64_t half_size() const { return half_size_; }
    std::uint64_t size() const { return second_start_ + half_size_; }
    int half_of(std::uint64_t index) const { return static_cast<int>(index >= half_size_); }
    bool has_two_halves() const { return second_start_ != 0; }
    // Whether the pieces fill half the board.
    bool is_crowded() const { return crowded_; }

    // `position` is seen from its mover's side, and has the material of that half.
    KINGME_INLINE std::uint64_t index_of(const Position& position, int half) const {
        return (half * second_start_) + halves_[half].index_of(position);
    }

    KINGME_INLINE Position position_at(std::uint64_t index, Cursor& cursor) const {
        const int half = half_of(index);
        return halves_[half].position_at(index - (half * half_size_), cursor[half]);
    }

    // Calls visit(index) for each position of the pair that has a legal move to this one.
    template <class G, class Visit>
    KINGME_INLINE void for_each_predecessor(std::uint64_t index, Cursor& cursor,
                                            Visit visit) const {
        std::array<Position, MoveList::capacity> found;
        int size = 0;
        for_each_step_back<G>(position_at(index, cursor), rules_,
                              [&](const Position& before, bool is_legal) KINGME_INLINE_LAMBDA {
                                  found[size] = before;
                                  size += static_cast<int>(is_legal);
                              });
        for (int i = 0; i < size; ++i) {
            visit(index_of(found[i], 1 - half_of(index)));
        }
    }

  private:
    Rules rules_;
    std::array<SliceIndex, 2> halves_;
    std::uint64_t half_size_;
    std::uint64_t second_start_; // 0 if the slice is its own mirror
    bool crowded_;
};

} // namespace kingme
