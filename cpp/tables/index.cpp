#include "tables/index.hpp"

#include <bit>
#include <limits>
#include <stdexcept>

namespace kingme {

Subsets list_subsets(int squares, int largest) {
    Subsets subsets = {{0}};
    for (int k = 1; k <= largest; ++k) {
        std::vector<std::uint64_t> sets;
        for (int top = k - 1; top < squares; ++top) {
            for (std::uint32_t below = 0; below < binomials[k - 1][top]; ++below) {
                sets.push_back(subsets.back()[below] | bit(top));
            }
        }
        subsets.push_back(std::move(sets));
    }
    return subsets;
}

SliceIndex::SliceIndex(const Rules& rules, const Material& material, const Subsets& subsets)
    : rules_(rules), other_zone_(rules.board() ^ rules.crowning(white)),
      home_row_(rules.compress(rules.crowning(white))), starts_{0} {
    const auto [men, kings, other_men, other_kings] = material;
    const int free = rules.square_count() - men - other_men;
    other_king_ways_ = binomials[other_kings][free - kings];
    king_ways_ = std::uint64_t{binomials[kings][free]} * other_king_ways_;
    if (king_ways_ > std::numeric_limits<std::uint32_t>::max()) {
        throw std::invalid_argument("this slice has too many kings to number");
    }
    for (std::size_t kind = 0; kind < material.size(); ++kind) {
        subsets_[kind] = subsets[material[kind]].data();
    }
    const int zone = count(other_zone_);
    for (std::uint32_t place = 0; place < binomials[men][zone]; ++place) {
        const int left = zone - std::popcount(subset(0, place) & ~home_row_);
        starts_.push_back(starts_.back() + binomials[other_men][left]);
    }
}

} // namespace kingme
