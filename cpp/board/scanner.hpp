// Reads the short texts that users type: FENs and moves.
#pragma once

#include <algorithm>
#include <array>
#include <cstddef>
#include <stdexcept>
#include <string>
#include <string_view>
#include <utility>

namespace kingme {

// Text for an error message: short, and with nothing that a terminal would act on.
inline std::string quoted(std::string_view text) {
    constexpr std::size_t longest = 120;
    std::string shown = "'";
    for (const char c : text.substr(0, longest)) {
        shown += c >= ' ' && c <= '~' ? c : '?';
    }
    return shown + (text.size() > longest ? "...'" : "'");
}

// Skips white space, ignores letter case, and takes a word processor's dashes and quotes for the
// plain ones. Throws std::invalid_argument.
class Scanner {
  public:
    static constexpr std::size_t max_length = 1000;

    explicit Scanner(std::string_view text) : rest_(text) {
        if (text.size() > max_length) {
            throw std::invalid_argument("it is longer than " + std::to_string(max_length) +
                                        " characters");
        }
    }

    // The next character in upper case, or -1 at the end.
    int peek() {
        for (; !rest_.empty(); rest_.remove_prefix(width_)) {
            const int c = front();
            if (c != ' ' && (c < '\t' || c > '\r')) {
                return c >= 'a' && c <= 'z' ? c - 'a' + 'A' : c;
            }
        }
        return -1;
    }

    // There must be a character.
    int next() {
        const int c = peek();
        rest_.remove_prefix(width_);
        return c;
    }

    bool at_end() { return peek() < 0; }
    bool at_digit() { return is_digit(peek()); }
    bool digit_follows() { return !at_end() && rest_.size() > 1 && is_digit(rest_[1]); }

    bool take(char wanted) {
        const bool found = peek() == wanted;
        rest_.remove_prefix(found ? width_ : 0);
        return found;
    }

    // All of `word`, or nothing.
    bool take_word(std::string_view word) {
        Scanner ahead = *this;
        const bool found = std::ranges::all_of(word, [&](char c) { return ahead.take(c); });
        rest_ = found ? ahead.rest_ : rest_;
        return found;
    }

    void skip_any(std::string_view signs) {
        while (!at_end() && signs.find(static_cast<char>(peek())) != std::string_view::npos) {
            next();
        }
    }

    std::string_view digits() {
        peek();
        std::size_t count = 0;
        while (count < rest_.size() && is_digit(rest_[count])) {
            ++count;
        }
        const std::string_view found = rest_.substr(0, count);
        rest_.remove_prefix(count);
        return found;
    }

    [[noreturn]] void expected(const std::string& what) {
        throw std::invalid_argument("expected " + what + " at " +
                                    (at_end() ? "the end" : quoted(rest_)));
    }

  private:
    static bool is_digit(int c) { return c >= '0' && c <= '9'; }

    // The first character, made plain. Its length in bytes goes into `width_`.
    int front() {
        static constexpr auto typographic = std::to_array<std::pair<std::string_view, char>>({
            {"\xC2\xA0", ' '},      // no-break space
            {"\xE2\x80\xAF", ' '},  // narrow no-break space
            {"\xEF\xBB\xBF", ' '},  // byte order mark
            {"\xE2\x80\x90", '-'},  // hyphen
            {"\xE2\x80\x91", '-'},  // no-break hyphen
            {"\xE2\x80\x92", '-'},  // figure dash
            {"\xE2\x80\x93", '-'},  // en dash
            {"\xE2\x80\x94", '-'},  // em dash
            {"\xE2\x88\x92", '-'},  // minus
            {"\xC3\x97", 'x'},      // times
            {"\xE2\x80\x98", '\''}, // curly quotes
            {"\xE2\x80\x99", '\''},
            {"\xE2\x80\x9C", '"'},
            {"\xE2\x80\x9D", '"'},
            {"\xE2\x80\x9E", '"'},
        });
        width_ = 1;
        const int byte = static_cast<unsigned char>(rest_[0]);
        if (byte > '~') {
            for (const auto& [bytes, plain] : typographic) {
                if (rest_.starts_with(bytes)) {
                    width_ = bytes.size();
                    return plain;
                }
            }
        }
        return byte;
    }

    std::string_view rest_;
    std::size_t width_ = 1;
};

} // namespace kingme
