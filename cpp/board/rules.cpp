#include "board/rules.hpp"

#include <algorithm>
#include <stdexcept>
#include <string>

#include "board/scanner.hpp"

namespace kingme {
namespace {

const Variant* variant_named(std::string_view name) {
    std::string names;
    for (const Variant& variant : variants) {
        if (variant.name == name) {
            return &variant;
        }
        names += (names.empty() ? "" : ", ") + std::string(variant.name);
    }
    throw std::invalid_argument("variant must be one of " + names + "; not " + quoted(name));
}

} // namespace

Rules::Rules(std::optional<int> size, std::optional<int> rows, bool kings, bool forced_capture,
             std::string_view variant, bool giveaway)
    : variant_(variant_named(variant)), size_(size.value_or(variant_->size)),
      rows_(rows.value_or((size_ / 2) - 1)), step_(std::max(size_ / 2, 4)), kings_(kings),
      forced_capture_(forced_capture), giveaway_(giveaway),
      is_english_(variant_ == variants.data() && !giveaway) {
    if (size_ != 4 && size_ != 6 && size_ != variant_->size) {
        throw std::invalid_argument("size must be 4, 6 or " + std::to_string(variant_->size) +
                                    ", not " + std::to_string(size_) +
                                    (size_ == 10 ? ": 10x10 is the variant international" : ""));
    }
    const int width = size_ / 2;
    if (rows_ < 1 || rows_ >= width) {
        throw std::invalid_argument("rows must be from 1 to " + std::to_string(width - 1) +
                                    " on a board of size " + std::to_string(size_) + ", not " +
                                    std::to_string(rows_));
    }
    std::size_t run = 0;
    for (int square = 0; square < square_count(); ++square) {
        const int r = square / width;
        const int unused = (r + (variant_->mirrored ? 1 : 0)) / 2;
        const int index = (r * step_) + unused + (square % width);
        bits_[square] = static_cast<std::uint8_t>(index);
        squares_[index] = static_cast<std::uint8_t>(square + 1);
        run += run_shifts_[run] == index - square ? 0 : 1;
        run_masks_.at(run) |= bit(index);
        run_shifts_[run] = static_cast<std::uint8_t>(index - square);
        row_masks_[r] |= bit(index);
        board_ |= bit(index);
    }
    if (kings) {
        crowning_ = {row(size_ - 1), row(0)};
    }
    const auto& [two, three, three_kings, five, seven] = variant_->endings;
    for (const int limit : {two, three, three_kings, five, seven}) {
        if (limit > 0 && (shortest_ending_ == 0 || limit < shortest_ending_)) {
            shortest_ending_ = limit;
        }
    }
}

} // namespace kingme
