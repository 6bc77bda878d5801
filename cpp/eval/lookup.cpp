#include "eval/lookup.hpp"

#include <stdexcept>
#include <string>

#include "eval/finite.hpp"

namespace kingme {

Layout::Layout(const Rules& rules, std::span<const std::uint32_t> rows, int tables)
    : rules_(rules), indices_(rules, rows), tables_(tables) {
    if (tables < 1 || tables > max_tables) {
        throw std::invalid_argument("there must be 1 to " + std::to_string(max_tables) + " tables");
    }
    for (int table = 0; table < tables; ++table) {
        std::uint64_t last = rows[(input_count(rules) * max_tables) + table];
        for (int square = 0; square < rules.square_count(); ++square) {
            std::uint32_t most = 0;
            for (int input = square; input < input_count(rules); input += plane_size(rules)) {
                most = std::max(most, rows[(input * max_tables) + table]);
            }
            last += most;
        }
        entries_ = std::max(entries_, last + 1);
    }
}

Lookup::Lookup(const Layout& layout, std::span<const float> weights, bool squashed)
    : layout_(layout), weights_(weights.begin(), weights.end()), squashed_(squashed) {
    if (weights.size() < layout.entries()) {
        throw std::invalid_argument("there are too few weights for these tables");
    }
    require_finite(weights);
}

} // namespace kingme
