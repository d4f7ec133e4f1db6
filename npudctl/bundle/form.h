#pragma once

#include <optional>
#include <string_view>
#include <vector>

// A form is literal text with placeholders:
//   %d  digits              %w  letters, digits and _         %#  one digit
//   %x  hex digits          %n  the same, and . : / # + -     %c  one capital or digit
//   %t  a date or a time    %p  anything up to a )            %l  one letter of a log level
//   %_  any blanks, or none
namespace npud {

struct FormMatch {
  size_t start = 0;
  size_t end = 0;
};

// How much of the text's beginning the first form that fits takes.
std::optional<size_t> match_form(const std::vector<std::string_view>& forms, std::string_view text);
// The earliest match of any. With `starts_word`, none begins in the middle of a word.
std::optional<FormMatch> find_form(const std::vector<std::string_view>& forms, std::string_view text,
                                   bool starts_word = false);

inline bool is_ascii_letter(char c) {
  return (c >= 'a' && c <= 'z') || (c >= 'A' && c <= 'Z');
}

}  // namespace npud
