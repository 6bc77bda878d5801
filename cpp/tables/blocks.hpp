// A table's bytes, with each block compared to its checksum when it is first read.
#pragma once

#include <atomic>
#include <cstdint>
#include <span>
#include <stdexcept>
#include <string>
#include <vector>

#include "support/cpu.hpp"

namespace kingme {

inline constexpr std::size_t block_size = 4096;

struct DamagedTable : std::runtime_error {
    using runtime_error::runtime_error;
};

constexpr std::size_t block_count(std::size_t bytes) {
    return (bytes + block_size - 1) / block_size;
}

// It depends on the block's place too, and any change within one word of 8 bytes changes it.
std::uint64_t checksum(std::span<const std::uint8_t> bytes, std::size_t block);

class Blocks {
  public:
    // The spans must outlive this.
    Blocks(std::span<const std::uint8_t> bytes, std::span<const std::uint64_t> checksums,
           std::string name);

    KINGME_INLINE std::uint8_t at(std::size_t index) const {
        if (!checked_[index / block_size].load(std::memory_order_relaxed)) {
            check(index / block_size);
        }
        return bytes_[index];
    }

    KINGME_INLINE void prefetch(std::size_t index) const { kingme::prefetch(&bytes_[index]); }

  private:
    void check(std::size_t block) const;

    std::span<const std::uint8_t> bytes_;
    std::span<const std::uint64_t> checksums_;
    std::string name_;
    mutable std::vector<std::atomic<bool>> checked_;
};

} // namespace kingme
