// The memory for the blocks that tables have read. It is taken as it is needed, up to a limit.
#pragma once

#include <array>
#include <atomic>
#include <cstdint>
#include <memory>
#include <mutex>
#include <vector>

namespace kingme {

inline constexpr std::size_t block_size = 4096;
using Block = std::array<std::uint8_t, block_size>;

class BlockStore {
  public:
    explicit BlockStore(std::size_t max_bytes) : max_blocks_(max_bytes / block_size) {}

    bool is_full() const { return count_ >= max_blocks_; }

    // Points `slot` at a copy of the block, unless it has one or the store is full.
    void keep(const Block& block, std::atomic<const Block*>& slot);

  private:
    // A huge page, which look-ups all over a table need in order to be fast.
    static constexpr std::size_t slab_size = std::size_t{2} << 20;
    static constexpr std::size_t slab_blocks = slab_size / block_size;
    struct FreeSlab {
        void operator()(Block* slab) const;
    };

    std::size_t max_blocks_;
    std::atomic<std::size_t> count_ = 0;
    std::mutex mutex_;
    std::vector<std::unique_ptr<Block, FreeSlab>> slabs_;
};

} // namespace kingme
