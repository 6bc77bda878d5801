#include "eval/linear.hpp"

#include <algorithm>
#include <cmath>
#include <cstdlib>
#include <stdexcept>

namespace kingme {

Linear::Linear(const Rules& rules, const Weights& weights) : rules_(rules), weights_(weights) {
    double largest = 0;
    for (const double weight : weights) {
        if (!(std::abs(weight) < 1e100)) {
            throw std::invalid_argument("weights must be finite, and smaller than 1e100");
        }
        largest = std::max(largest, std::abs(weight));
    }
    // Each pair of features sums to 32 at most, so weights under 2^22 keep scores in range.
    scale_ = std::ldexp(1.0, 21 - std::ilogb(std::max(largest, 1e-100)));
    for (int i = 0; i <= feature_count; ++i) {
        const auto whole = static_cast<Score>(std::lround(weights[i] * scale_));
        const int partner = i == 0 ? 0 : ((i - 1) ^ 1) + 1;
        mover_weights_[black][i] = whole;
        mover_weights_[white][partner] = -whole;
    }
    man_score_ = std::abs(mover_weights_[black][1] - mover_weights_[black][2]) / 2;
}

} // namespace kingme
