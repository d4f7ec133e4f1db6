#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

// What every parser needs. Returned views point into the argument.
namespace npud {

// Without white space or NULs at either end.
std::string_view trim(std::string_view text);
std::string lower_case(std::string_view text);

inline bool contains(std::string_view text, std::string_view part) {
  return text.find(part) != std::string_view::npos;
}
inline bool is_digit(char c) {
  return c >= '0' && c <= '9';
}

// Keeps empty pieces, and trims nothing.
std::vector<std::string_view> split(std::string_view text, char separator);
// Lines without their LF or CRLF.
std::vector<std::string_view> split_lines(std::string_view text);
// The non-empty pieces between any of the separators.
std::vector<std::string_view> split_words(std::string_view text, std::string_view separators = " \t\r\n");
// Both sides of the first separator, trimmed.
std::optional<std::pair<std::string_view, std::string_view>> split_pair(std::string_view text,
                                                                        char separator);
// The cells of one line of CSV, without their quotes and the blanks around them.
std::vector<std::string> split_csv(std::string_view line);
std::string join(const std::vector<std::string>& parts, std::string_view separator);

// What follows the first `marker`.
std::optional<std::string_view> after(std::string_view text, std::string_view marker);

// The whole text, white space aside, must be the number. Never infinite or NaN.
std::optional<double> parse_number(std::string_view text);
// Base 16 takes an optional 0x.
std::optional<int64_t> parse_integer(std::string_view text, int base = 10);
// The decimal digits that the text starts with, blanks aside.
std::optional<int64_t> leading_integer(std::string_view text);
// 3 for ("accel3", "accel"); nothing for "accel_controlD3".
std::optional<int> numbered(std::string_view name, std::string_view prefix);

// "1, 2, 10" order for names that hold numbers. Not strverscmp's, which takes "01" for a fraction.
bool natural_less(std::string_view left, std::string_view right);
bool matches_glob(const std::string& pattern, const std::string& name);
std::string_view base_name(std::string_view path);

// "%2F" becomes "/".
std::string percent_decode(std::string_view text);
// Any bytes as ASCII that percent_decode reads back, since JSON cannot hold them as they are.
std::string percent_encode(std::string_view bytes);

// Foreign text made safe for labels, JSON and terminals: valid UTF-8 on one line, with no control
// character. Text longer than `limit` bytes is cut and ends in "...".
std::string printable(std::string_view text, size_t limit = 1024);

}  // namespace npud
