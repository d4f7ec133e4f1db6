#include "collectors/gaudi/smi_card.h"

#include <algorithm>
#include <cmath>
#include <limits>

#include "core/base/text.h"

namespace npud::gaudi {
namespace {

struct Spelling {
  Unit unit;
  std::string_view suffix;
  double times = 1;
  double over = 1;
};

constexpr double kMebibyte = 1024 * 1024;
constexpr double kAbsoluteZeroCelsius = -273;

// A unit's first spelling is that of a bare number.
constexpr auto kSpellings = std::to_array<Spelling>({
    {Unit::kCount, ""},
    {Unit::kPercent, "%", 1, 100},
    {Unit::kMebibytes, "mib", kMebibyte},
    {Unit::kMebibytes, "mb", kMebibyte},  // hl-smi means MiB.
    {Unit::kMebibytes, "gib", 1024 * kMebibyte},
    {Unit::kWatts, "w"},
    {Unit::kWatts, "mw", 1, 1000},
    {Unit::kCelsius, "c"},
    {Unit::kMegahertz, "mhz", 1e6},
});

}  // namespace

Figure parse_quantity(std::string_view text, Unit unit, std::string_view header_unit) {
  text = trim(text);
  const size_t end = std::min(text.find_first_not_of("-0123456789."), text.size());
  const Figure number = parse_number(text.substr(0, end));
  const std::string suffix = lower_case(trim(end < text.size() ? text.substr(end) : header_unit));
  const auto* spelling = std::ranges::find_if(kSpellings, [&](const Spelling& any) {
    return any.unit == unit && (suffix.empty() || any.suffix == suffix);
  });
  if (!number || spelling == kSpellings.end()) return std::nullopt;
  const double value = *number * spelling->times / spelling->over;
  const bool possible = unit == Unit::kCelsius ? value > kAbsoluteZeroCelsius : value >= 0;
  return possible && std::isfinite(value) ? Figure(value) : std::nullopt;
}

std::optional<int> parse_id(std::string_view text) {
  const auto number = parse_integer(text);
  if (!number || *number < 0 || *number > std::numeric_limits<int>::max()) return std::nullopt;
  return static_cast<int>(*number);
}

std::string parse_label(std::string_view text) {
  text = trim(text);
  return text == "N/A" || text == "[N/A]" ? std::string() : std::string(text);
}

bool same_card(const SmiCard& left, const SmiCard& right) {
  if (!left.identity.bus_id.empty() && !right.identity.bus_id.empty()) {
    return left.identity.bus_id == right.identity.bus_id;
  }
  return left.index && left.index == right.index;
}

}  // namespace npud::gaudi
