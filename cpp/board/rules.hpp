// A variant on a board of some size, with its options, and that board's geometry.
#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <optional>
#include <string_view>

#include "board/bitboard.hpp"
#include "board/variant.hpp"

namespace kingme {

enum Side : std::uint8_t { black, white };

constexpr Side opponent(Side side) { return static_cast<Side>(side ^ 1U); }

class Rules {
  public:
    Rules(std::optional<int> size, std::optional<int> rows, bool kings, bool forced_capture,
          std::string_view variant = "english", bool giveaway = false);

    const Variant& variant() const { return *variant_; }
    int size() const { return size_; }
    int rows() const { return rows_; }
    bool kings() const { return kings_; }
    bool forced_capture() const { return forced_capture_; }
    // The side with no move wins, and does not lose.
    bool giveaway() const { return giveaway_; }
    Side first_mover() const { return variant_->white_starts ? white : black; }
    // English checkers without giveaway, which has a faster move generator of its own.
    bool is_english() const { return is_english_; }
    // The least of the variant's ending limits, or 0.
    int shortest_ending() const { return shortest_ending_; }

    int square_count() const { return size_ * size_ / 2; }
    // Whether the sets that users see take 64 bits, and not 32.
    bool is_wide() const { return size_ > 8; }
    // The four diagonal steps, as differences between bits. The first two lead toward White's side.
    int step(int direction) const { return (direction < 2 ? 1 : -1) * (step_ + (direction & 1)); }

    Bitboard board() const { return board_; }
    Bitboard row(int index) const { return row_masks_[index]; }
    // Where a side's men become kings: nowhere, if there are no kings.
    Bitboard crowning(Side side) const { return crowning_[side]; }

    // Squares are PDN numbers, from 1.
    int bit_of(int square) const { return bits_[square - 1]; }
    int square_of(int index) const { return squares_[index]; }

    // To and from the sets that users see, in which square n is bit n - 1.
    KINGME_INLINE std::uint64_t compress(Bitboard set) const {
        std::uint64_t packed = 0;
        for (std::size_t i = 0; i < max_runs; ++i) {
            packed |= (set & run_masks_[i]) >> run_shifts_[i];
        }
        return packed;
    }

    KINGME_INLINE Bitboard expand(std::uint64_t packed) const {
        Bitboard set = 0;
        for (std::size_t i = 0; i < max_runs; ++i) {
            set |= (packed << run_shifts_[i]) & run_masks_[i];
        }
        return set;
    }

    Bitboard turned(Bitboard set) const { return reverse(set) >> std::countl_zero(board_); }

    bool operator==(const Rules& other) const {
        return variant_ == other.variant_ && size_ == other.size_ && rows_ == other.rows_ &&
               kings_ == other.kings_ && forced_capture_ == other.forced_capture_ &&
               giveaway_ == other.giveaway_;
    }

  private:
    static constexpr std::size_t max_runs = 6; // of squares with no unused bit between them

    const Variant* variant_;
    int size_;
    int rows_;
    int step_;
    int shortest_ending_ = 0;
    bool kings_;
    bool forced_capture_;
    bool giveaway_;
    bool is_english_;
    Bitboard board_ = 0;
    std::array<Bitboard, 2> crowning_{};
    std::array<Bitboard, max_runs> run_masks_{};
    std::array<std::uint8_t, max_runs> run_shifts_{};
    std::array<Bitboard, max_rows> row_masks_{};
    std::array<std::uint8_t, max_squares> bits_{};
    std::array<std::uint8_t, max_bits> squares_{};
};

} // namespace kingme
