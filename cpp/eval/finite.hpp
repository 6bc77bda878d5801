#pragma once

#include <cmath>
#include <span>
#include <stdexcept>

namespace kingme {

// The limit keeps every sum and product of weights finite, too.
inline void require_finite(std::span<const float> weights) {
    int bad = 0;
    for (const float weight : weights) {
        bad |= static_cast<int>(!(std::abs(weight) < 1e9F));
    }
    if (bad != 0) {
        throw std::invalid_argument("weights must be finite, and smaller than 1e9");
    }
}

} // namespace kingme
