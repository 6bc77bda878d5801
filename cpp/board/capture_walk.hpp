// Follows every route of one piece's captures, under any variant's rules.
#pragma once

#include <array>
#include <bit>
#include <cstdint>
#include <span>

#include "board/position.hpp"

namespace kingme {

// 10x10 has 32 squares that can be jumped.
inline constexpr int max_route_length = 33;

// Jumped pieces stay on the board until the move ends, and none is jumped twice.
// Calls finish(move, priority, landings) for each whole route. Only the highest priority is legal.
template <class Finish> class CaptureWalk {
  public:
    CaptureWalk(const Position& position, const Rules& rules, int from, Finish& finish)
        : position_(position), rules_(rules), variant_(rules.variant()), finish_(finish),
          empty_(position.empty(rules) | bit(from)), from_(from),
          by_king_((position.kings & bit(from)) != 0) {}

    void run() { go_on(bit(from_), 0, by_king_, 0, 0, 0); }

  private:
    // Returns whether there was a jump from `here`. `kings_met` has a bit for each piece taken.
    bool go_on(Bitboard here, Bitboard taken, bool is_king, int hops, std::uint32_t kings_met,
               int barred_step) {
        const bool flies = is_king && variant_.kings_fly;
        const bool any_way = is_king || variant_.men_capture_backward;
        const Bitboard spared = is_king || variant_.men_capture_kings ? 0 : position_.kings;
        const Bitboard prey = position_.other & ~taken & ~spared;
        const int first = any_way ? 0 : 2 * position_.side;
        bool jumped = false;
        for (int direction = first; direction < first + (any_way ? 4 : 2); ++direction) {
            const int step = rules_.step(direction);
            Bitboard over = stepped(here, step);
            while (flies && (over & empty_) != 0) {
                over = stepped(over, step);
            }
            if ((stepped(over & prey, step) & empty_) != 0 && step != barred_step) {
                const std::uint32_t met =
                    (kings_met << 1) | ((over & position_.kings) != 0 ? 1 : 0);
                land(stepped(over, step), flies ? step : 0, taken | over, is_king, hops, met);
                jumped = true;
            }
        }
        return jumped;
    }

    // A flying king may go further by `step`, and must land where its capture can go on, if it can.
    // Where it goes straight on, its route has the nearest landing alone.
    void land(Bitboard nearest, int step, Bitboard taken, bool is_king, int hops,
              std::uint32_t kings_met) {
        const bool in_passing = variant_.crowns_in_passing;
        is_king = is_king || (in_passing && (nearest & rules_.crowning(position_.side)) != 0);
        const auto next = [&](Bitboard square) {
            return step == 0 ? 0 : stepped(square, step) & empty_;
        };
        bool goes_on = false;
        for (Bitboard square = nearest; square != 0; square = next(square)) {
            landings_[hops] = static_cast<std::uint8_t>(std::countr_zero(square));
            goes_on =
                go_on(square, taken, is_king, hops + 1, kings_met, square == nearest ? 0 : step) ||
                goes_on;
        }
        for (Bitboard square = nearest; square != 0 && !goes_on; square = next(square)) {
            landings_[hops] = static_cast<std::uint8_t>(std::countr_zero(square));
            const bool crowns =
                is_king && !by_king_ && (square & rules_.crowning(position_.side)) == 0;
            finish_(Move(from_, landings_[hops], taken, crowns), priority(hops + 1, kings_met),
                    std::span<const std::uint8_t>(landings_.data(), hops + 1));
        }
    }

    std::uint64_t priority(std::uint64_t pieces, std::uint32_t kings_met) const {
        switch (variant_.priority) {
        case Priority::any:
            return 0;
        case Priority::most_pieces:
            return pieces;
        case Priority::most_pieces_then_kings:
            return (pieces << 8) | std::popcount(kings_met);
        default:
            const std::uint64_t by_king = by_king_ ? 128 : 0;
            return (((pieces << 8) | by_king | std::popcount(kings_met)) << 32) | kings_met;
        }
    }

    const Position& position_;
    const Rules& rules_;
    const Variant& variant_;
    Finish& finish_;
    Bitboard empty_;
    int from_;
    bool by_king_;
    std::array<std::uint8_t, max_route_length> landings_{};
};

} // namespace kingme
