// The games of the draughts family, as data. docs/variants.md says which reading of each this is.
#pragma once

#include <array>
#include <cstdint>
#include <string_view>

namespace kingme {

// Which of several captures may be made.
enum class Priority : std::uint8_t {
    any,
    most_pieces,
    most_pieces_then_kings,
    italian, // most pieces, then by a king, then most kings, then kings met earliest
};

// The plies within which an ending must be won, or 0 for no such rule. The first three are for a
// lone king against pieces that include a king, and the last two for kings on both sides.
struct EndingLimits {
    int against_one_or_two = 0;
    int against_three = 0;
    int against_three_or_more_kings = 0;
    int four_or_five_pieces = 0;
    int six_or_seven_pieces = 0;
};

struct Variant {
    std::string_view name;
    int size = 8;
    bool white_starts = true;
    bool mirrored = false; // square 1 is in the corner
    bool kings_fly = true;
    bool men_capture_backward = true;
    bool men_capture_kings = true;
    bool crowns_in_passing = false; // and the capture goes on as a king's
    Priority priority = Priority::any;
    int quiet_ply_limit = 0; // with no capture and no man moved
    EndingLimits endings{};
};

inline constexpr int max_quiet_plies = 80;

inline constexpr auto variants = std::to_array<Variant>({
    {.name = "english",
     .white_starts = false,
     .kings_fly = false,
     .men_capture_backward = false,
     .quiet_ply_limit = 80},
    {.name = "international",
     .size = 10,
     .priority = Priority::most_pieces,
     .quiet_ply_limit = 50,
     .endings = {10, 32, 0, 0, 0}},
    {.name = "brazilian",
     .priority = Priority::most_pieces,
     .quiet_ply_limit = 30,
     .endings = {10, 0, 30, 60, 120}},
    {.name = "russian",
     .crowns_in_passing = true,
     .quiet_ply_limit = 30,
     .endings = {10, 0, 30, 60, 120}},
    {.name = "pool", .quiet_ply_limit = 60, .endings = {0, 0, 26, 0, 0}},
    {.name = "italian",
     .mirrored = true,
     .kings_fly = false,
     .men_capture_backward = false,
     .men_capture_kings = false,
     .priority = Priority::italian,
     .quiet_ply_limit = 80},
    {.name = "spanish",
     .mirrored = true,
     .men_capture_backward = false,
     .priority = Priority::most_pieces_then_kings,
     .quiet_ply_limit = 40},
});

} // namespace kingme
