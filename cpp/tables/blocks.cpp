#include "tables/blocks.hpp"

#include <algorithm>
#include <array>
#include <bit>
#include <cstring>
#include <utility>

namespace kingme {

static_assert(std::endian::native == std::endian::little, "table files are little-endian");

std::uint64_t checksum(std::span<const std::uint8_t> bytes, std::size_t block) {
    const auto mix = [](std::uint64_t state, std::uint64_t word) {
        return std::rotl(state ^ word, 29) * 0x9E3779B97F4A7C15ULL;
    };
    std::array<std::uint64_t, block_size / 8> words{};
    const auto rest = bytes.subspan(block * block_size);
    std::memcpy(words.data(), rest.data(), std::min(rest.size(), block_size));
    // Four chains, so that the multiplications overlap.
    std::array<std::uint64_t, 4> chains = {block + 1, bytes.size(), 2, 3};
    for (std::size_t i = 0; i < words.size(); i += chains.size()) {
        for (std::size_t j = 0; j < chains.size(); ++j) {
            chains[j] = mix(chains[j], words[i + j]);
        }
    }
    return mix(mix(mix(chains[0], chains[1]), chains[2]), chains[3]);
}

Blocks::Blocks(std::span<const std::uint8_t> bytes, std::span<const std::uint64_t> checksums,
               std::string name)
    : bytes_(bytes), checksums_(checksums), name_(std::move(name)), checked_(checksums.size()) {
    if (checksums.size() != block_count(bytes.size())) {
        throw std::invalid_argument("a table needs one checksum for each block");
    }
}

void Blocks::check(std::size_t block) const {
    if (checksum(bytes_, block) != checksums_[block]) {
        throw DamagedTable("the table " + name_ + " is damaged in block " + std::to_string(block) +
                           ": solve again to rebuild it");
    }
    checked_[block].store(true, std::memory_order_relaxed);
}

} // namespace kingme
