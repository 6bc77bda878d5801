// Endgame tables: for each position of up to so many pieces, the distance to the end. An odd
// number is a win for the side to move. It is the plies, and in giveaway one more.
#pragma once

#include <atomic>
#include <cstdint>
#include <memory>
#include <vector>

#include "tables/blocks.hpp"
#include "tables/pair.hpp"

namespace kingme {

inline constexpr int table_draw = -1;
inline constexpr int not_covered = -2;

// Pairs are filled in one by one, by one thread at a time, while others look up the rest.
class Tables {
  public:
    // One material for each pair. Up to `memory` bytes of what is read are kept.
    Tables(const Rules& rules, const std::vector<Material>& materials, std::size_t memory);

    const Rules& rules() const { return rules_; }
    int final_distance() const { return no_move_wins(rules_) ? 1 : 0; }
    int plies_of(int distance) const { return distance - final_distance(); }
    int max_pieces() const { return max_pieces_; }
    const Pair& pair(std::size_t number) const { return parts_.at(number)->pair; }
    bool is_full() const { return store_->is_full(); }
    void fill(std::size_t number, BlockSource source, bool open_now);

    // Where an answer is, so that a batch can fetch many at once.
    struct Place {
        const Blocks* blocks; // if null, `index` is the answer
        std::int64_t index;

        KINGME_INLINE int read() const {
            return blocks == nullptr ? static_cast<int>(index)
                                     : static_cast<std::uint8_t>(blocks->at(index) + 1) - 1;
        }
    };

    KINGME_INLINE Place locate(const Position& p) const {
        if (p.own == 0) {
            return {nullptr, final_distance()};
        }
        if (std::max(count(p.own), count(p.other)) > max_table_side) {
            return {nullptr, not_covered};
        }
        const Slot slot = slots_[slot_of({count(p.own & ~p.kings), count(p.own & p.kings),
                                          count(p.other & ~p.kings), count(p.other & p.kings)})];
        if (slot.part == nullptr || !slot.part->ready.load(std::memory_order_acquire)) {
            return {nullptr, not_covered};
        }
        const std::uint64_t index = slot.part->pair.index_of(p.for_mover(rules_), slot.half);
        slot.part->blocks->prefetch(index);
        return {slot.part->blocks.get(), static_cast<std::int64_t>(index)};
    }

    // Plies, table_draw or not_covered. Throws DamagedTable.
    KINGME_INLINE int probe(const Position& position) const { return locate(position).read(); }

  private:
    struct Part {
        explicit Part(Pair numbering) : pair(std::move(numbering)) {}

        Pair pair;
        std::unique_ptr<Blocks> blocks;
        std::atomic<bool> ready = false;
    };

    struct Slot {
        const Part* part = nullptr;
        int half = 0;
    };

    static constexpr int slot_of(const Material& m) {
        constexpr int base = max_table_side + 1;
        return m[0] + (base * (m[1] + (base * (m[2] + (base * m[3])))));
    }

    Rules rules_;
    int max_pieces_ = 0;
    Subsets subsets_;
    std::unique_ptr<BlockStore> store_;
    std::vector<std::unique_ptr<Part>> parts_;
    std::vector<Slot> slots_;
};

} // namespace kingme
