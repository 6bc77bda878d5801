// Reads the short texts that users type: FENs and moves.
#pragma once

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

// Skips white space and ignores letter case. Throws std::invalid_argument.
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
        while (!rest_.empty() && (rest_[0] == ' ' || (rest_[0] >= '\t' && rest_[0] <= '\r'))) {
            rest_.remove_prefix(1);
        }
        if (rest_.empty()) {
            return -1;
        }
        const int c = static_cast<unsigned char>(rest_[0]);
        return c >= 'a' && c <= 'z' ? c - 'a' + 'A' : c;
    }

    bool at_end() { return peek() < 0; }
    bool at_digit() { return is_digit(peek()); }

    bool take(char wanted) {
        const bool found = peek() == wanted;
        rest_.remove_prefix(found ? 1 : 0);
        return found;
    }

    int square(int square_count) {
        if (!at_digit()) {
            expected("a square number");
        }
        const std::string_view digits = rest_.substr(0, rest_.find_first_not_of("0123456789"));
        rest_.remove_prefix(digits.size());
        int number = 0;
        for (const char digit : digits) {
            number = number > square_count ? number : (number * 10) + (digit - '0');
        }
        if (number < 1 || number > square_count) {
            throw std::invalid_argument("square " + std::string(digits) +
                                        " is not on the board, which has squares 1 to " +
                                        std::to_string(square_count));
        }
        return number;
    }

    [[noreturn]] void expected(const std::string& what) {
        throw std::invalid_argument("expected " + what + " at " +
                                    (at_end() ? "the end" : quoted(rest_)));
    }

  private:
    static bool is_digit(int c) { return c >= '0' && c <= '9'; }

    std::string_view rest_;
};

} // namespace kingme
