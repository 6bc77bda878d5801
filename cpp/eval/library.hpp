// More features, in the spirit of Samuel's player. The textbook's six come first.
#pragma once

#include <algorithm>
#include <array>
#include <string_view>

#include "eval/features.hpp"

namespace kingme {

inline constexpr auto library_names = std::to_array<std::string_view>({
    "black_pieces",      "white_pieces",        "black_kings",
    "white_kings",       "threatened_by_black", "threatened_by_white",
    "black_mobility",    "white_mobility",      "black_advancement",
    "white_advancement", "black_centre",        "white_centre",
    "black_back_row",    "white_back_row",      "black_edge",
    "white_edge",        "black_runaways",      "white_runaways",
    "piece_lead",        "king_lead",           "turn",
    "capture",
});

inline constexpr int library_size = library_names.size();

// The men of Black, which is to move, that no opposing piece stands in front of: none is within
// the cone of squares that the man could reach.
KINGME_INLINE Bitboard runaways(const Position& p, const Rules& rules) {
    Bitboard shadow = p.other;
    for (int row = 1; row < rules.size(); ++row) {
        shadow |= ((shadow >> rules.step(0)) | (shadow >> rules.step(1))) & rules.board();
    }
    return p.own & ~p.kings & ~shadow;
}

// Mobility, advancement, centre, back row, edge and runaways of Black, which is to move.
KINGME_INLINE std::array<int, 6> placement_features(const Position& p, const Rules& rules) {
    const Bitboard board = rules.board();
    const Bitboard men = p.own & ~p.kings;
    const int a = rules.step(0);
    const int b = rules.step(1);
    const Bitboard inner = board & (board >> a) & (board >> b) & (board << a) & (board << b);
    const Bitboard left_and_right = ((board >> a) | (board << b)) & ((board >> b) | (board << a));
    const int middle = rules.size() / 2;
    int advancement = 0;
    for (int row = 1; row < rules.size(); ++row) {
        advancement += row * count(men & rules.row(row));
    }
    return {AnyGame::count_steps(p, rules),
            advancement,
            count(p.own & inner & (rules.row(middle - 1) | rules.row(middle))),
            count(men & rules.row(0)),
            count(p.own & ~left_and_right),
            count(runaways(p, rules))};
}

KINGME_INLINE std::array<int, library_size> library_features(const Position& p,
                                                             const Rules& rules) {
    std::array<int, library_size> x{};
    std::ranges::copy(features(p, rules), x.begin());
    const Position for_black = p.side == black ? p : p.passed();
    const auto blacks = placement_features(for_black, rules);
    const auto whites = placement_features(for_black.passed().mirrored(rules), rules);
    std::size_t next = feature_count;
    for (std::size_t i = 0; i < blacks.size(); ++i) {
        x[next++] = blacks[i];
        x[next++] = whites[i];
    }
    x[next++] = x[0] - x[1];
    x[next++] = x[2] - x[3];
    x[next++] = p.side == black ? 1 : -1;
    x[next] = p.side == black ? x[4] : -x[5];
    return x;
}

} // namespace kingme
