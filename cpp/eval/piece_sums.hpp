// A vector that is the sum of one row for each piece on the board, updated incrementally.
// The board is seen from the mover's side, turned round for White: that is the colour symmetry.
#pragma once

#include <algorithm>
#include <array>
#include <bit>
#include <cstddef>
#include <span>
#include <stdexcept>
#include <vector>

#include "board/movegen.hpp"

namespace kingme {

// The mover's men, its opponent's men, the mover's kings, its opponent's kings: a plane each,
// as long as a word of a batch.
inline int plane_size(const Rules& rules) { return rules.is_wide() ? 64 : 32; }
inline int input_count(const Rules& rules) { return 4 * plane_size(rules); }

template <class Lane, std::size_t Width> class PieceSums {
  public:
    struct alignas(64) Row {
        std::array<Lane, Width> lanes;
    };

    // The last position seen with each side to move. A search visits neighbours in turn, so only
    // a few rows change from one call to the next.
    struct Accumulator {
        std::array<Row, 2> sums;
        std::array<std::array<Bitboard, 4>, 2> words;
    };

    // `rows` has one row for each input, and then the sum for an empty board.
    PieceSums(const Rules& rules, std::span<const Lane> rows) : rows_(input_count(rules) + 1) {
        if (rows.size() != rows_.size() * Width) {
            throw std::invalid_argument("the first layer has the wrong shape");
        }
        for (std::size_t i = 0; i < rows.size(); ++i) {
            rows_[i / Width].lanes[i % Width] = rows[i];
        }
        with_game(rules, [&]<class G>(G) { map_inputs<G>(rules); });
    }

    Accumulator accumulator() const { return {{rows_.back(), rows_.back()}, {}}; }

    // G must be the game type of the rules.
    template <class G>
    KINGME_INLINE const Row& sum(const Position& position, Accumulator& accumulator) const {
        const auto words = G::words(position);
        Row& total = accumulator.sums[position.side];
        for (std::size_t word = 0; word < words.size(); ++word) {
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
    // Finds each kind of piece on each square among the bits of G::words.
    template <class G> void map_inputs(const Rules& rules) {
        for (int square = 0; square < rules.square_count(); ++square) {
            const Bitboard piece = bit(rules.bit_of(square + 1));
            for (int kind = 0; kind < 4; ++kind) {
                const Bitboard own = kind % 2 == 0 ? piece : 0;
                const auto words = G::words({own, piece ^ own, kind < 2 ? 0 : piece, black});
                const auto word = std::ranges::max_element(words);
                const auto place = (64 * (word - words.begin())) + std::countr_zero(*word);
                const int plane = kind * plane_size(rules);
                input_of_[black][place] = static_cast<std::uint8_t>(plane + square);
                input_of_[white][place] =
                    static_cast<std::uint8_t>(plane + rules.square_count() - 1 - square);
            }
        }
    }

    KINGME_INLINE static void add(Lane* __restrict total, const Lane* __restrict row, Lane sign) {
        for (std::size_t i = 0; i < Width; ++i) {
            total[i] = static_cast<Lane>(total[i] + (sign * row[i]));
        }
    }

    std::vector<Row> rows_;
    std::array<std::array<std::uint8_t, 256>, 2> input_of_{};
};

} // namespace kingme
