// A small net: inputs -> wide -> narrow -> last -> 1, with activations clipped to [0, 1]. The
// first layer is 16-bit and incremental, and the second is 8-bit. The layers after the first
// come in several copies ("heads"), and the number of pieces chooses one.
#pragma once

#include <algorithm>
#include <array>
#include <cmath>
#include <cstdint>
#include <span>
#include <vector>

#include "eval/piece_sums.hpp"
#include "eval/score.hpp"

namespace kingme {

class Network {
  public:
    static constexpr int wide = 256;
    static constexpr int narrow = 16;
    static constexpr int last = 32;
    static constexpr int head_count = 6;
    static int pieces_per_head(const Rules& rules) { return rules.is_wide() ? 7 : 4; }

    using First = PieceSums<std::int16_t, wide>;
    using Accumulator = First::Accumulator;
    static constexpr bool likes_wide_vectors = true;
    static constexpr bool is_costly = true;
    static constexpr bool is_trusted() { return true; }

    // `weights` is the first layer and then each head's three. A layer is a matrix with one row
    // for each input and a last row of biases.
    Network(const Rules& rules, std::span<const float> weights);

    const Rules& rules() const { return rules_; }
    Accumulator accumulator() const { return first_.accumulator(); }
    static Score man_score() { return static_cast<Score>(scale); }
    static double to_value(Score score) {
        return win_value * std::tanh(score / static_cast<double>(scale));
    }

    template <class G>
    KINGME_INLINE Score score(const Position& position, Accumulator& accumulator) const {
        const int pieces = count(position.own | position.other);
        const Head& head = heads_[head_of_[pieces]];

        const auto& sums = first_.template sum<G>(position, accumulator).lanes;
        alignas(64) std::array<std::uint8_t, wide> active;
        for (int i = 0; i < wide; ++i) {
            const auto level = static_cast<std::int16_t>(sums[i] >> spare_bits);
            active[i] = static_cast<std::uint8_t>(
                std::min<std::int16_t>(std::max<std::int16_t>(level, 0), full_level));
        }

        alignas(64) std::array<std::int32_t, narrow> dots;
        for (int out = 0; out < narrow; ++out) {
            std::int32_t dot = 0;
            for (int i = 0; i < wide; ++i) {
                dot += active[i] * head.second[out][i];
            }
            dots[out] = dot;
        }
        alignas(64) std::array<float, narrow> middle;
        for (int i = 0; i < narrow; ++i) {
            middle[i] =
                clip((static_cast<float>(dots[i]) * head.second_scale[i]) + head.second_bias[i]);
        }

        // Summed as integers, which the compiler may reorder.
        Score total = head.output_bias;
        for (int out = 0; out < last; ++out) {
            float even = head.third[narrow][out];
            float odd = 0;
            for (int i = 0; i < narrow; i += 2) {
                even += middle[i] * head.third[i][out];
                odd += middle[i + 1] * head.third[i + 1][out];
            }
            total += static_cast<Score>(clip(even + odd) * head.output[out]);
        }
        return total;
    }

    template <class G>
    KINGME_INLINE double value(const Position& position, Accumulator& accumulator) const {
        return sign_of(position.side) * to_value(score<G>(position, accumulator));
    }

  private:
    static constexpr float scale = 65536;
    static constexpr int full_level = 255;
    static constexpr int spare_bits = 2;

    struct alignas(64) Head {
        std::array<std::array<std::int8_t, wide>, narrow> second;
        std::array<float, narrow> second_scale;
        std::array<float, narrow> second_bias;
        std::array<std::array<float, last>, narrow + 1> third;
        std::array<float, last> output;
        Score output_bias;
    };

    // max(0, min(x, 1)), in a form that needs no branch.
    KINGME_INLINE static float clip(float x) { return 0.5F * (std::abs(x) - std::abs(x - 1) + 1); }

    static std::vector<std::int16_t> quantise_first(const Rules& rules,
                                                    std::span<const float> weights);
    static Head quantise_head(std::span<const float> weights);

    Rules rules_;
    First first_;
    std::vector<Head> heads_;
    std::array<std::uint8_t, max_squares + 1> head_of_{}; // by the number of pieces
};

} // namespace kingme
