#include "eval/linear.hpp"

#include <algorithm>
#include <cmath>
#include <cstdlib>
#include <stdexcept>

namespace kingme {

Linear::Linear(const Rules& rules, const Weights& weights)
    : rules_(rules), weights_(weights),
      textbook_(std::all_of(weights.begin() + feature_count + 1, weights.end(),
                            [](double weight) { return weight == 0; })) {
    double largest = 1e-100;
    for (const double weight : weights) {
        if (!(std::abs(weight) < 1e100)) {
            throw std::invalid_argument("weights must be finite, and smaller than 1e100");
        }
        largest = std::max(largest, std::abs(weight));
    }
    // The six features sum to under 2^7 and the library to under 2^9, or twice that on 10x10,
    // so scores stay in range.
    scale_ =
        std::ldexp(1.0, (textbook_ ? 21 : 19) - (rules.is_wide() ? 1 : 0) - std::ilogb(largest));
    for (int i = 0; i <= library_size; ++i) {
        whole_weights_[i] = static_cast<Score>(std::lround(weights[i] * scale_));
    }
    for (int i = 0; i <= feature_count; ++i) {
        const int partner = i == 0 ? 0 : ((i - 1) ^ 1) + 1;
        mover_weights_[black][i] = whole_weights_[i];
        mover_weights_[white][partner] = -whole_weights_[i];
    }
    const auto lead = std::ranges::find(library_names, "piece_lead") - library_names.begin();
    man_score_ = std::abs(((whole_weights_[1] - whole_weights_[2]) / 2) + whole_weights_[lead + 1]);
}

Score Linear::library_score(const Position& position) const {
    return sign_of(position.side) * run_fast([&]() KINGME_INLINE_LAMBDA {
               return dot(whole_weights_, library_features(position, rules_));
           });
}

double Linear::library_value(const Position& position) const {
    return run_fast(
        [&]() KINGME_INLINE_LAMBDA { return dot(weights_, library_features(position, rules_)); });
}

} // namespace kingme
