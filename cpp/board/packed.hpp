// The form in which positions cross to arrays and files.
#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <vector>

#include "board/position.hpp"

namespace kingme {

// Square n is bit n - 1 of each set. `turn` is 0 for Black and 1 for White.
struct Packed {
    std::uint64_t blacks;
    std::uint64_t whites;
    std::uint64_t kings;
    std::uint64_t turn;
};

KINGME_INLINE Packed pack(const Position& p, const Rules& rules) {
    return {rules.compress(p.pieces(black)), rules.compress(p.pieces(white)),
            rules.compress(p.kings), p.side};
}

// Throws std::invalid_argument with the reason why `packed` is no position.
[[noreturn]] void reject(const Packed& packed, const Rules& rules);

KINGME_INLINE Position unpack(const Packed& packed, const Rules& rules) {
    const Bitboard blacks = rules.expand(packed.blacks);
    const Bitboard whites = rules.expand(packed.whites);
    const Bitboard kings = rules.expand(packed.kings);
    const Bitboard off_board =
        (packed.blacks | packed.whites | packed.kings) >> rules.square_count();
    const Bitboard uncrowned =
        ((blacks & rules.crowning(black)) | (whites & rules.crowning(white))) & ~kings;
    const Bitboard stray_kings = rules.kings() ? kings & ~(blacks | whites) : kings;
    if ((off_board | (blacks & whites) | uncrowned | stray_kings | (packed.turn >> 1)) != 0) {
        reject(packed, rules);
    }
    return Position::of(blacks, whites, kings, static_cast<Side>(packed.turn));
}

// Rows of positions that lie elsewhere: four words each, of 32 bits up to 8x8 and of 64 above.
class BatchView {
  public:
    using Narrow = std::array<std::uint32_t, 4>;

    BatchView(const void* rows, std::size_t size, bool wide)
        : rows_(rows), size_(size), wide_(wide) {}

    std::size_t size() const { return size_; }

    KINGME_INLINE Packed operator[](std::size_t i) const {
        if (wide_) {
            return static_cast<const Packed*>(rows_)[i];
        }
        const Narrow& row = static_cast<const Narrow*>(rows_)[i];
        return {row[0], row[1], row[2], row[3]};
    }

  private:
    const void* rows_;
    std::size_t size_;
    bool wide_;
};

// The same, with memory of its own.
class Batch {
  public:
    explicit Batch(const Rules& rules) : is_wide_(rules.is_wide()) {}

    bool is_wide() const { return is_wide_; }
    std::size_t size() const { return is_wide_ ? wide_.size() : narrow_.size(); }
    const void* data() const {
        return is_wide_ ? static_cast<const void*>(wide_.data()) : narrow_.data();
    }
    KINGME_INLINE Packed back() const { return BatchView(data(), size(), is_wide_)[size() - 1]; }

    void reserve(std::size_t rows) { is_wide_ ? wide_.reserve(rows) : narrow_.reserve(rows); }
    void pop_back() { is_wide_ ? wide_.pop_back() : narrow_.pop_back(); }

    KINGME_INLINE void push_back(const Packed& row) {
        if (is_wide_) {
            wide_.push_back(row);
            return;
        }
        const auto low = [](std::uint64_t word) { return static_cast<std::uint32_t>(word); };
        narrow_.push_back({low(row.blacks), low(row.whites), low(row.kings), low(row.turn)});
    }

  private:
    bool is_wide_;
    std::vector<BatchView::Narrow> narrow_;
    std::vector<Packed> wide_;
};

} // namespace kingme
