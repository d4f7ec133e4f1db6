#include "core/base/text.h"

#include <csv.h>
#include <fmt/format.h>
#include <fnmatch.h>
#include <utf8.h>

#include <algorithm>
#include <charconv>
#include <cmath>

namespace npud {
namespace {

constexpr std::string_view kBlanks{" \t\r\n\v\f\0", 7};

std::string_view leading_digits(std::string_view text) {
  return text.substr(0, std::ranges::find_if_not(text, is_digit) - text.begin());
}

bool is_control(char32_t c) {
  const bool reorders_text = (c >= 0x202a && c <= 0x202e) || (c >= 0x2066 && c <= 0x2069);
  return c < 0x20 || (c >= 0x7f && c <= 0x9f) || reorders_text;
}

}  // namespace

std::string_view trim(std::string_view text) {
  const size_t first = text.find_first_not_of(kBlanks);
  if (first == std::string_view::npos) return {};
  return text.substr(first, text.find_last_not_of(kBlanks) - first + 1);
}

std::string lower_case(std::string_view text) {
  std::string result(text);
  for (char& c : result) {
    if (c >= 'A' && c <= 'Z') c = static_cast<char>(c - 'A' + 'a');
  }
  return result;
}

std::vector<std::string_view> split(std::string_view text, char separator) {
  std::vector<std::string_view> pieces;
  for (size_t end = text.find(separator); end != std::string_view::npos; end = text.find(separator)) {
    pieces.push_back(text.substr(0, end));
    text.remove_prefix(end + 1);
  }
  pieces.push_back(text);
  return pieces;
}

std::vector<std::string_view> split_lines(std::string_view text) {
  std::vector<std::string_view> lines = split(text, '\n');
  if (lines.back().empty()) lines.pop_back();
  for (std::string_view& line : lines) {
    if (line.ends_with('\r')) line.remove_suffix(1);
  }
  return lines;
}

std::vector<std::string_view> split_words(std::string_view text, std::string_view separators) {
  std::vector<std::string_view> words;
  for (size_t start = text.find_first_not_of(separators); start != std::string_view::npos;) {
    const size_t end = text.find_first_of(separators, start);
    words.push_back(text.substr(start, end - start));
    start = text.find_first_not_of(separators, end);
  }
  return words;
}

std::optional<std::pair<std::string_view, std::string_view>> split_pair(std::string_view text,
                                                                        char separator) {
  const size_t at = text.find(separator);
  if (at == std::string_view::npos) return std::nullopt;
  return std::pair(trim(text.substr(0, at)), trim(text.substr(at + 1)));
}

std::vector<std::string> split_csv(std::string_view line) {
  const auto keep = [](void* cell, size_t size, void* cells) {
    static_cast<std::vector<std::string>*>(cells)->emplace_back(static_cast<const char*>(cell), size);
  };
  std::vector<std::string> cells;
  csv_parser parser{};
  ::csv_init(&parser, 0);
  ::csv_parse(&parser, line.data(), line.size(), keep, nullptr, &cells);
  ::csv_fini(&parser, keep, nullptr, &cells);
  ::csv_free(&parser);
  return cells;
}

std::string join(const std::vector<std::string>& parts, std::string_view separator) {
  return fmt::to_string(fmt::join(parts, separator));
}

std::optional<std::string_view> after(std::string_view text, std::string_view marker) {
  const size_t at = text.find(marker);
  if (at == std::string_view::npos) return std::nullopt;
  return text.substr(at + marker.size());
}

std::optional<double> parse_number(std::string_view text) {
  text = trim(text);
  double value = 0;
  const auto [end, error] = std::from_chars(text.begin(), text.end(), value);
  if (error != std::errc() || end != text.end() || !std::isfinite(value)) return std::nullopt;
  return value;
}

std::optional<int64_t> parse_integer(std::string_view text, int base) {
  text = trim(text);
  if (base == 16 && (text.starts_with("0x") || text.starts_with("0X"))) text.remove_prefix(2);
  int64_t value = 0;
  const auto [end, error] = std::from_chars(text.begin(), text.end(), value, base);
  if (error != std::errc() || end != text.end()) return std::nullopt;
  return value;
}

std::optional<int64_t> leading_integer(std::string_view text) {
  return parse_integer(leading_digits(trim(text)));
}

std::optional<int> numbered(std::string_view name, std::string_view prefix) {
  if (!name.starts_with(prefix)) return std::nullopt;
  name.remove_prefix(prefix.size());
  if (name.empty() || name.size() > 9 || leading_digits(name) != name) return std::nullopt;
  return static_cast<int>(*parse_integer(name));
}

bool natural_less(std::string_view left, std::string_view right) {
  while (!left.empty() && !right.empty()) {
    size_t step = 1;
    if (is_digit(left[0]) && is_digit(right[0])) {
      const std::string_view a = leading_digits(left);
      const std::string_view b = leading_digits(right);
      if (a != b) return std::pair(a.size(), a) < std::pair(b.size(), b);
      step = a.size();
    } else if (left[0] != right[0]) {
      return left[0] < right[0];
    }
    left.remove_prefix(step);
    right.remove_prefix(step);
  }
  return left.size() < right.size();
}

bool matches_glob(const std::string& pattern, const std::string& name) {
  return ::fnmatch(pattern.c_str(), name.c_str(), 0) == 0;
}

std::string_view base_name(std::string_view path) {
  while (path.ends_with('/')) path.remove_suffix(1);
  return path.substr(path.rfind('/') + 1);
}

std::string percent_decode(std::string_view text) {
  std::string result;
  for (size_t i = 0; i < text.size(); ++i) {
    const auto byte =
        text[i] == '%' && i + 2 < text.size() ? parse_integer(text.substr(i + 1, 2), 16) : std::nullopt;
    result += byte ? static_cast<char>(*byte) : text[i];
    if (byte) i += 2;
  }
  return result;
}

std::string percent_encode(std::string_view bytes) {
  constexpr std::string_view kHex = "0123456789abcdef";
  std::string text;
  text.reserve(bytes.size());
  for (const unsigned char byte : bytes) {
    if (byte >= 0x80 || byte == '%') {
      text += {'%', kHex[byte >> 4U], kHex[byte & 0xfU]};
    } else {
      text += static_cast<char>(byte);
    }
  }
  return text;
}

std::string printable(std::string_view text, size_t limit) {
  const auto is_plain = [](char c) { return c >= ' ' && c <= '~'; };
  if (text.size() <= limit && std::ranges::all_of(text, is_plain)) return std::string(text);
  std::string result;
  result.reserve(std::min(text.size(), limit));
  while (!text.empty()) {
    const std::string_view longest = text.substr(0, 4);
    const bool is_valid = utf8::find_invalid(longest.begin(), longest.end()) != longest.begin();
    const char* end = text.data();
    const char32_t next = is_valid ? utf8::unchecked::next(end) : 0;
    const std::string_view bytes = is_valid ? text.substr(0, end - text.data()) : text.substr(0, 1);
    std::string_view piece = is_control(next) ? "\xef\xbf\xbd" : bytes;
    if (next == '\t' || next == '\n' || next == '\r') piece = " ";
    if (result.size() + piece.size() > limit) return result + "...";
    result += piece;
    text.remove_prefix(bytes.size());
  }
  return result;
}

}  // namespace npud
