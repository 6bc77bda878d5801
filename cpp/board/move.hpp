#pragma once

#include <array>
#include <cstdint>

#include "board/bitboard.hpp"

namespace kingme {

// What a move does, in one word: origin and destination (6 bits each), whether a man is crowned on
// the way, the direction of an English capture's first hop, and the captured pieces, in place:
// those on the edge cannot be jumped. The squares in between are not kept: see Route.
class Move {
  public:
    Move() = default;
    constexpr Move(int from, int to)
        : word_((static_cast<std::uint64_t>(from) << 58) | (static_cast<std::uint64_t>(to) << 52)) {
    }
    constexpr Move(int from, int to, Bitboard captured, bool crowns, int first_direction = 0)
        : word_(Move(from, to).word_ | (static_cast<std::uint64_t>(crowns) << 51) |
                (static_cast<std::uint64_t>(first_direction) << 49) | captured) {}

    constexpr int from() const { return static_cast<int>(word_ >> 58); }
    constexpr int to() const { return static_cast<int>((word_ >> 52) & 63); }
    constexpr Bitboard crowns_on_the_way() const { return (word_ >> 51) & 1; }
    constexpr int first_direction() const { return static_cast<int>((word_ >> 49) & 3); }
    constexpr Bitboard captured() const { return word_ & (bit(49) - 1); }

    constexpr bool has_result_of(Move other) const {
        return ((word_ ^ other.word_) & ~(bit(49) | bit(50))) == 0;
    }

    bool operator==(const Move&) const = default;

  private:
    std::uint64_t word_;
};

// A move, and which of the routes that have its result was taken.
struct RoutedMove {
    Move move;
    int route = 0;

    bool operator==(const RoutedMove&) const = default;
};

class MoveList {
  public:
    // 10x10 has 162 steps. English jumps stay within one of four lattices of 8 squares and 9 hops,
    // and none of those has more than 32 routes. The other variants' captures are counted.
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

} // namespace kingme
