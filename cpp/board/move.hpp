#pragma once

#include <array>
#include <cstdint>

#include "board/bitboard.hpp"

namespace kingme {

// The four diagonal steps, as differences between bits. The first two lead toward White's side.
inline constexpr std::array<int, 4> step_of_direction = {4, 5, -4, -5};

// A move in one word: origin (6 bits), destination (6), the direction of each hop (2 each, 20 in
// all), and the captured pieces (32: those on the last row cannot be jumped).
class Move {
  public:
    Move() = default;
    constexpr Move(int from, int to) : word_(static_cast<std::uint64_t>(from | (to << 6))) {}

    constexpr int from() const { return static_cast<int>(word_ & 63); }
    constexpr int to() const { return static_cast<int>((word_ >> 6) & 63); }
    constexpr Bitboard captured() const { return word_ >> 32; }

    // Hop 0 is the last one.
    constexpr int step_of_hop(int hop) const {
        return step_of_direction[(word_ >> (12 + (2 * hop))) & 3];
    }

    // This move, followed by one more jump.
    constexpr Move then_jump(int direction) const {
        const int step = step_of_direction[direction];
        Move longer(from(), to() + (2 * step));
        longer.word_ |= ((word_ & 0x3FFFF000) << 2) | static_cast<std::uint64_t>(direction << 12);
        longer.word_ |= (captured() | bit(to() + step)) << 32;
        return longer;
    }

    // The same move on a board that is turned round, so that bit b becomes bit `last` - b.
    constexpr Move turned(int last) const {
        Move other(last - from(), last - (captured() == 0 ? to() : from()));
        for (int hop = std::popcount(captured()) - 1; hop >= 0; --hop) {
            other = other.then_jump(static_cast<int>((word_ >> (12 + (2 * hop))) & 3) ^ 2);
        }
        return other;
    }

    bool operator==(const Move&) const = default;

  private:
    std::uint64_t word_;
};

} // namespace kingme
