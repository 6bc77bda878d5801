#include "tables/tables.hpp"

#include <algorithm>
#include <stdexcept>
#include <utility>

namespace kingme {

Tables::Tables(const Rules& rules, const std::vector<Material>& materials, std::size_t memory)
    : rules_(rules), store_(std::make_unique<BlockStore>(memory)),
      slots_(slot_of({max_table_side, max_table_side, max_table_side, max_table_side}) + 1) {
    const int most = std::min(max_table_side, rules.rows() * rules.size() / 2);
    int largest = 0;
    for (const Material& m : materials) {
        if (std::ranges::min(m) < 0 || std::ranges::max(m) > most || m[0] + m[1] > most ||
            m[2] + m[3] > most || (!rules.kings() && m[1] + m[3] > 0)) {
            throw std::invalid_argument("tables hold at most " + std::to_string(most) +
                                        " pieces a side");
        }
        largest = std::max(largest, std::ranges::max(m));
        max_pieces_ = std::max(max_pieces_, m[0] + m[1] + m[2] + m[3]);
    }
    subsets_ = list_subsets(rules.square_count(), largest);
    for (const Material& material : materials) {
        parts_.push_back(std::make_unique<Part>(Pair(rules, material, subsets_)));
        slots_[slot_of(swapped(material))] = {parts_.back().get(), 1};
        slots_[slot_of(material)] = {parts_.back().get(), 0};
    }
}

void Tables::fill(std::size_t number, BlockSource source, bool open_now) {
    Part& part = *parts_.at(number);
    if (part.ready) {
        throw std::invalid_argument("a pair is filled once");
    }
    part.blocks = std::make_unique<Blocks>(std::move(source), part.pair.size(), *store_);
    if (open_now) {
        part.blocks->open();
    }
    part.ready = true;
}

} // namespace kingme
