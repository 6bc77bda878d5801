// A vector that is the sum of one row for each piece on the board, updated incrementally.
// The board is seen from the mover's side, turned round for White: that is the colour symmetry.
#pragma once

#include <array>
#include <bit>
#include <cstddef>
#include <span>
#include <stdexcept>
#include <vector>

#include "board/position.hpp"

namespace kingme {

// The mover's men, its opponent's men, the mover's kings, its opponent's kings; 32 squares each.
inline constexpr int input_count = 4 * max_squares;

template <class Lane, std::size_t Width> class PieceSums {
  public:
    struct alignas(64) Row {
        std::array<Lane, Width> lanes;
    };

    // The last position seen with each side to move. A search visits neighbours in turn, so only
    // a few rows change from one call to the next.
    struct Accumulator {
        std::array<Row, 2> sums;
        std::array<std::array<Bitboard, 2>, 2> words;
    };

    // `rows` has one row for each input, and then the sum for an empty board.
    PieceSums(const Rules& rules, std::span<const Lane> rows) : rows_(input_count + 1) {
        if (rows.size() != rows_.size() * Width) {
            throw std::invalid_argument("the first layer has the wrong shape");
        }
        for (std::size_t i = 0; i < rows.size(); ++i) {
            rows_[i / Width].lanes[i % Width] = rows[i];
        }
        for (int square = 0; square < rules.square_count(); ++square) {
            const int folded = std::countr_zero(fold(bit(rules.bit_of(square + 1))));
            for (int plane = 0; plane < input_count; plane += max_squares) {
                input_of_[black][plane + folded] = static_cast<std::uint8_t>(plane + square);
                input_of_[white][plane + folded] =
                    static_cast<std::uint8_t>(plane + rules.square_count() - 1 - square);
            }
        }
    }

    Accumulator accumulator() const { return {{rows_.back(), rows_.back()}, {}}; }

    KINGME_INLINE const Row& sum(const Position& position, Accumulator& accumulator) const {
        const auto words = position.words();
        Row& total = accumulator.sums[position.side];
        for (std::size_t word = 0; word < 2; ++word) {
            Bitboard& before = accumulator.words[position.side][word];
            for (Bitboard changed = words[word] ^ before; changed != 0;) {
                const int index = pop_lowest(changed);
                const auto sign = static_cast<Lane>((((words[word] >> index) & 1) * 2) - 1);
                add(total.lanes.data(),
                    rows_[input_of_[position.side][(word * 64) + index]].lanes.data(), sign);
            }
            before = words[word];
        }
        return total;
    }

  private:
    KINGME_INLINE static void add(Lane* __restrict total, const Lane* __restrict row, Lane sign) {
        for (std::size_t i = 0; i < Width; ++i) {
            total[i] = static_cast<Lane>(total[i] + (sign * row[i]));
        }
    }

    std::vector<Row> rows_;
    std::array<std::array<std::uint8_t, input_count>, 2> input_of_{};
};

} // namespace kingme
