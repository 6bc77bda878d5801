// V'(b) = w0 + w1 x1 + ... + w6 x6.
#pragma once

#include <array>

#include "eval/features.hpp"
#include "eval/score.hpp"

namespace kingme {

class Linear {
  public:
    using Weights = std::array<double, feature_count + 1>;
    struct Cursor {};

    Linear(const Rules& rules, const Weights& weights);

    const Rules& rules() const { return rules_; }
    static Cursor cursor() { return {}; }
    Score man_score() const { return man_score_; }
    double to_value(Score score) const { return score / scale_; }

    KINGME_INLINE Score score(const Position& position, Cursor& /*unused*/) const {
        const Features x = mover_features(position, rules_);
        const auto& w = mover_weights_[position.side];
        return w[0] + (w[1] * x[0]) + (w[2] * x[1]) + (w[3] * x[2]) + (w[4] * x[3]) +
               (w[5] * x[4]) + (w[6] * x[5]);
    }

    KINGME_INLINE double value(const Position& position, Cursor& /*unused*/) const {
        const Features x = features(position, rules_);
        double sum = weights_[0];
        for (int i = 0; i < feature_count; ++i) {
            sum += weights_[i + 1] * x[i];
        }
        return sum;
    }

  private:
    Rules rules_;
    Weights weights_;
    double scale_ = 1;
    Score man_score_ = 0;
    std::array<std::array<Score, feature_count + 1>, 2> mover_weights_{};
};

} // namespace kingme
