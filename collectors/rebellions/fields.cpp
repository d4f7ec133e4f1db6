#include "collectors/rebellions/fields.h"

#include <cmath>
#include <limits>

#include "core/base/text.h"

namespace npud::rebellions {
namespace {

constexpr double kMostBytes = 0x1p60;

struct Quantity {
  Figure number;
  std::string unit;
};

Quantity split_quantity(std::string_view text) {
  const size_t last_digit = text.find_last_of("0123456789");
  if (last_digit == std::string_view::npos) return {};
  return {parse_number(text.substr(0, last_digit + 1)), std::string(trim(text.substr(last_digit + 1)))};
}

}  // namespace

std::string parse_word(std::string_view text) {
  return lower_case(trim(text)) == "n/a" ? "" : printable(trim(text), 128);
}

Figure parse_bytes(std::string_view text) {
  const auto [number, spelling] = split_quantity(text);
  if (!number || *number < 0) return std::nullopt;
  const std::string unit = lower_case(spelling);
  double bytes = *number;
  if (!unit.empty() && unit != "b") {
    const size_t step = std::string_view("kmgt").find(unit.front());
    const std::string ending = unit.substr(1);
    if (step == std::string_view::npos || (ending != "ib" && ending != "b")) return std::nullopt;
    bytes = std::ldexp(bytes, 10 * static_cast<int>(step + 1));
  }
  return bytes <= kMostBytes ? Figure(std::round(bytes)) : std::nullopt;
}

Figure parse_watts(std::string_view text) {
  const auto [number, unit] = split_quantity(text);
  if (!number || *number < 0) return std::nullopt;
  if (unit == "uW" || unit == "\u00b5W") return *number / 1e6;
  if (unit == "mW") return *number / 1e3;
  return unit == "W" ? number : std::nullopt;
}

Figure parse_celsius(std::string_view text) {
  const auto [number, unit] = split_quantity(text);
  const bool is_celsius = unit.empty() || unit == "C" || unit == "\u00b0C";
  return is_celsius && number > -273 && number < 1000 ? number : std::nullopt;
}

Figure parse_percent(std::string_view text) {
  const auto [number, unit] = split_quantity(text);
  if (!number || *number < 0 || *number > 100 || (!unit.empty() && unit != "%")) return std::nullopt;
  return *number / 100;
}

Figure parse_lanes(std::string_view text) {
  text = trim(text);
  const Figure lanes = parse_number(text.starts_with('x') ? text.substr(1) : text);
  return lanes >= 1 && lanes <= 32 ? lanes : std::nullopt;
}

std::optional<int> parse_pstate(std::string_view text) {
  text = trim(text);
  return numbered(text, text.starts_with('P') ? "P" : "");
}

int parse_pid(std::string_view text) {
  const int64_t pid = parse_integer(text).value_or(0);
  return pid > 0 && pid <= std::numeric_limits<int>::max() ? static_cast<int>(pid) : 0;
}

}  // namespace npud::rebellions
