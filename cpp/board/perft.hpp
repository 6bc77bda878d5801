#pragma once

#include <cstdint>

#include "board/position.hpp"
#include "support/interrupt.hpp"

namespace kingme {

// The number of move sequences of `depth` plies. The draw rules play no part. With `merged`,
// routes that have the same result count once.
std::uint64_t perft(const Position& position, const Rules& rules, int depth, bool merged,
                    const Interrupt& interrupt);

} // namespace kingme
