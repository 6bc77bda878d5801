// English checkers (WCDF) on a 4x4, 6x6 or 8x8 board: men move and capture forward, kings both
// ways by one step, a jump must be finished, any capture may be chosen, crowning ends the move,
// and a side with no move loses. Kings and compulsory capture can be switched off.
#pragma once

#include <array>
#include <cstddef>
#include <cstdint>

#include "board/bitboard.hpp"

namespace kingme {

enum Side : std::uint8_t { black, white };

constexpr Side opponent(Side side) { return static_cast<Side>(side ^ 1U); }

inline constexpr int quiet_ply_limit = 80;

class Rules {
  public:
    Rules(int size, int rows, bool kings, bool forced_capture);

    int size() const { return size_; }
    int rows() const { return rows_; }
    bool kings() const { return kings_; }
    bool forced_capture() const { return forced_capture_; }
    int square_count() const { return size_ * size_ / 2; }

    Bitboard board() const { return board_; }
    Bitboard row(int index) const { return row_masks_[index]; }
    // Where a side's men become kings: nowhere, if there are no kings.
    Bitboard crowning(Side side) const { return crowning_[side]; }

    // Squares are PDN numbers, from 1.
    int bit_of(int square) const { return bits_[square - 1]; }
    int square_of(int index) const { return squares_[index]; }

    // To and from the sets that users see, in which square n is bit n - 1.
    std::uint32_t compress(Bitboard set) const {
        Bitboard packed = 0;
        for (std::size_t r = 0; r < max_rows; ++r) {
            packed |= (set & row_masks_[r]) >> row_shifts_[r];
        }
        return static_cast<std::uint32_t>(packed);
    }

    Bitboard expand(std::uint32_t packed) const {
        Bitboard set = 0;
        for (std::size_t r = 0; r < max_rows; ++r) {
            set |= (Bitboard{packed} << row_shifts_[r]) & row_masks_[r];
        }
        return set;
    }

    Bitboard turned(Bitboard set) const { return reverse(set) >> std::countl_zero(board_); }

    bool operator==(const Rules&) const = default;

  private:
    int size_;
    int rows_;
    bool kings_;
    bool forced_capture_;
    Bitboard board_ = 0;
    std::array<Bitboard, 2> crowning_{};
    std::array<Bitboard, max_rows> row_masks_{};
    std::array<Bitboard, max_rows> row_shifts_{};
    std::array<std::uint8_t, max_squares> bits_{};
    std::array<std::uint8_t, bit_count> squares_{};
};

} // namespace kingme
