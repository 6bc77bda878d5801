#include "tables/tables.hpp"

#include <algorithm>
#include <stdexcept>
#include <utility>

namespace kingme {

Tables::Tables(const Rules& rules, const std::vector<Material>& materials, std::size_t memory,
               TableKind kind)
    : rules_(rules), kind_(kind), store_(std::make_unique<BlockStore>(memory)),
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
    std::uint64_t positions = 0;
    for (const Material& material : materials) {
        parts_.push_back(std::make_unique<Part>(Pair(rules, material, subsets_), positions));
        positions += parts_.back()->pair.size();
        slots_[slot_of(swapped(material))] = {parts_.back().get(), 1};
        slots_[slot_of(material)] = {parts_.back().get(), 0};
    }
    memo_ = std::make_unique<Memo>(kind == TableKind::compact ? positions : 0);
}

void Tables::fill(std::size_t number, BlockSource source, std::size_t bytes, bool open_now) {
    Part& part = *parts_.at(number);
    if (part.ready) {
        throw std::invalid_argument("a pair is filled once");
    }
    if (kind_ != TableKind::compact &&
        bytes != (has_distances() ? part.pair.size() : plain_size(part.pair.size()))) {
        throw std::invalid_argument("a table must have the size of its pair");
    }
    part.blocks = std::make_unique<Blocks>(std::move(source), bytes, *store_);
    if (open_now) {
        part.blocks->open();
    }
    part.ready = true;
}

const Tables::Part& Tables::part_of(const Material& material) const {
    const bool is_slot =
        std::ranges::min(material) >= 0 && std::ranges::max(material) <= max_table_side;
    const Slot slot = is_slot ? slots_[slot_of(material)] : Slot{};
    if (slot.part == nullptr || slot.half != 0 || !slot.part->ready) {
        throw std::invalid_argument("the tables have no such pair");
    }
    return *slot.part;
}

const RunReader& Tables::runs_of(const Material& material) const {
    return runs_of(part_of(material));
}

const RunReader& Tables::runs_of(const Part& part) {
    if (!part.has_runs.load(std::memory_order_acquire)) {
        const std::scoped_lock lock(part.opening);
        if (!part.runs) {
            part.runs = std::make_unique<RunReader>(*part.blocks);
            part.has_runs.store(true, std::memory_order_release);
        }
    }
    return *part.runs;
}

Result Tables::look_up(const Position& position) const {
    if (position.own == 0) {
        return no_move_wins(rules_) ? won : lost;
    }
    return run_fast([&]() KINGME_INLINE_LAMBDA {
        const Slot slot = slot_for(position);
        if (slot.part == nullptr || has_distances()) {
            throw std::invalid_argument("the tables have no result for a position");
        }
        const Part& part = *slot.part;
        const Position p = position.for_mover(rules_);
        const std::uint64_t index = part.pair.index_of(p, slot.half);
        if (kind_ == TableKind::plain) {
            return PlainPlace{part.blocks.get(), index}.read();
        }
        if (const std::optional<Result> known = memo_->find(part.first + index)) {
            return *known;
        }
        const Result found =
            is_left_out(p, part.pair, slot.half)
                ? best_result(p, rules_, [&](const Position& next) { return look_up(next); })
                : runs_of(part).at(index);
        memo_->add(part.first + index, found);
        return found;
    });
}

} // namespace kingme
