#include "tables/compact.hpp"

#include <algorithm>
#include <bit>
#include <cstring>
#include <stdexcept>

namespace kingme {
namespace {

constexpr std::uint64_t low_halves = 0x5555555555555555ULL;

// Up to 32 bits from `index` on, each in the low half of two.
KINGME_INLINE std::uint64_t doubled(std::span<const std::uint64_t> bits, std::uint64_t index) {
    std::uint64_t word =
        (bits[index / 64] >> (index % 64)) | ((bits[(index / 64) + 1] << 1) << (63 - (index % 64)));
    word = ((word & 0xFFFF0000) << 16) | (word & 0xFFFF);
    word = (word | (word << 8)) & 0x00FF00FF00FF00FFULL;
    word = (word | (word << 4)) & 0x0F0F0F0F0F0F0F0FULL;
    word = (word | (word << 2)) & 0x3333333333333333ULL;
    return (word | (word << 1)) & low_halves;
}

// The first index from `index` on that holds another result and is not forced, or else `end`.
KINGME_INLINE std::uint64_t next_other(std::span<const std::uint8_t> plain,
                                       std::span<const std::uint64_t> forced, std::uint64_t index,
                                       std::uint64_t end, std::uint64_t result) {
    for (; index < end; index += 32 - (index % 4)) {
        std::uint64_t word = 0;
        if ((index / 4) + 8 <= plain.size()) {
            std::memcpy(&word, &plain[index / 4], 8);
        } else {
            std::memcpy(&word, &plain[index / 4], plain.size() - (index / 4));
        }
        word = (word ^ (result * low_halves)) >> (2 * (index % 4));
        word = (word | (word >> 1)) & low_halves & ~doubled(forced, index);
        if (word != 0) {
            return std::min(index + (std::countr_zero(word) / 2), end);
        }
    }
    return end;
}

} // namespace

std::vector<Run> find_runs(const Pair& pair, std::span<const std::uint8_t> plain,
                           std::span<const std::uint64_t> forced, std::uint64_t first,
                           std::uint32_t count) {
    if (forced.empty()) {
        throw std::invalid_argument("no results have been stored");
    }
    std::vector<Run> runs;
    run_fast([&]() KINGME_INLINE_LAMBDA {
        Pair::Cursor cursor;
        const auto is_kept = [&](std::uint64_t index) KINGME_INLINE_LAMBDA {
            return ((forced[index / 64] >> (index % 64)) & 1) == 0 &&
                   !is_left_out(pair.position_at(index, cursor), pair, pair.half_of(index));
        };
        const auto at = [&](std::uint64_t index) { return result_in(plain[index / 4], index); };
        const std::uint64_t end = first + count;
        const std::uint64_t kept_end =
            is_half_left_out(pair, 1) ? std::min(pair.half_size(), end) : end;
        // Only a position with another result can end a run, so few need to be looked at.
        for (std::uint64_t start = first; start < end;) {
            const Result result = at(start);
            std::uint64_t latest = start;
            do {
                latest = next_other(plain, forced, latest + 1, kept_end, result);
            } while (latest < kept_end && !is_kept(latest));
            latest = latest < kept_end ? latest : end;
            std::uint64_t earliest = latest;
            while (latest < end && earliest > start + 1 &&
                   (at(earliest - 1) != result || !is_kept(earliest - 1))) {
                --earliest;
            }
            runs.push_back({result, static_cast<std::uint32_t>(earliest - first),
                            static_cast<std::uint32_t>(latest - first)});
            start = latest;
        }
    });
    return runs;
}

} // namespace kingme
