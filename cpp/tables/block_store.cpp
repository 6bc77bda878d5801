#include "tables/block_store.hpp"

#include <new>
#include <utility>

#ifdef __linux__
#include <sys/mman.h>
#endif

namespace kingme {

void BlockStore::FreeSlab::operator()(Block* slab) const {
    ::operator delete(slab, std::align_val_t{slab_size});
}

void BlockStore::keep(const Block& block, std::atomic<const Block*>& slot) {
    const std::scoped_lock lock(mutex_);
    if (is_full() || slot.load(std::memory_order_relaxed) != nullptr) {
        return;
    }
    if (count_ % slab_blocks == 0) {
        std::unique_ptr<Block, FreeSlab> slab(
            static_cast<Block*>(::operator new(slab_size, std::align_val_t{slab_size})));
#ifdef __linux__
        ::madvise(slab.get(), slab_size, MADV_HUGEPAGE);
#endif
        slabs_.push_back(std::move(slab));
    }
    Block* const place = slabs_.back().get() + (count_++ % slab_blocks);
    slot.store(std::construct_at(place, block), std::memory_order_release);
}

} // namespace kingme
