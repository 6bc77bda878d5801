#include "eval/network.hpp"

#include <cstddef>
#include <stdexcept>

namespace kingme {
namespace {

constexpr std::size_t second_size = std::size_t{Network::wide + 1} * Network::narrow;
constexpr std::size_t third_size = std::size_t{Network::narrow + 1} * Network::last;
constexpr std::size_t head_size = second_size + third_size + Network::last + 1;
constexpr float max_weight = 16;

std::size_t first_size_of(const Rules& rules) {
    return std::size_t{Network::wide} * (input_count(rules) + 1);
}

} // namespace

Network::Network(const Rules& rules, std::span<const float> weights)
    : rules_(rules), first_(rules, quantise_first(rules, weights)) {
    for (int pieces = 1; pieces <= max_squares; ++pieces) {
        head_of_[pieces] = static_cast<std::uint8_t>(
            std::min((pieces - 1) / pieces_per_head(rules), head_count - 1));
    }
    const std::size_t first_size = first_size_of(rules);
    for (std::size_t head = 0; head < head_count; ++head) {
        heads_.push_back(
            quantise_head(weights.subspan(first_size + (head * head_size), head_size)));
    }
}

std::vector<std::int16_t> Network::quantise_first(const Rules& rules,
                                                  std::span<const float> weights) {
    const std::size_t first_size = first_size_of(rules);
    if (weights.size() != first_size + (head_count * head_size)) {
        throw std::invalid_argument("the network has the wrong number of weights");
    }
    if (!std::ranges::all_of(weights, [](float w) { return std::abs(w) <= max_weight; })) {
        throw std::invalid_argument("a network's weights must be finite, and from -16 to 16");
    }
    std::vector<std::int16_t> rows(first_size);
    for (std::size_t i = 0; i < first_size; ++i) {
        // Half a level on the bias makes the shift round to the nearest.
        const long rounding = i < first_size - wide ? 0 : 1L << (spare_bits - 1);
        rows[i] = static_cast<std::int16_t>(std::lround(weights[i] * (full_level << spare_bits)) +
                                            rounding);
    }
    return rows;
}

Network::Head Network::quantise_head(std::span<const float> weights) {
    Head head{};
    for (int out = 0; out < narrow; ++out) {
        float largest = 1e-6F;
        for (int i = 0; i < wide; ++i) {
            largest = std::max(largest, std::abs(weights[(i * narrow) + out]));
        }
        const float step = largest / 127;
        for (int i = 0; i < wide; ++i) {
            head.second[out][i] =
                static_cast<std::int8_t>(std::lround(weights[(i * narrow) + out] / step));
        }
        head.second_scale[out] = step / full_level;
        head.second_bias[out] = weights[(wide * narrow) + out];
    }
    for (std::size_t i = 0; i < third_size; ++i) {
        head.third[i / last][i % last] = weights[second_size + i];
    }
    const auto output = weights.subspan(second_size + third_size);
    for (int i = 0; i < last; ++i) {
        head.output[i] = output[i] * scale;
    }
    head.output_bias = static_cast<Score>(output[last] * scale);
    return head;
}

} // namespace kingme
