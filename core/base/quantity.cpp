#include "core/base/quantity.h"

#include <algorithm>
#include <array>
#include <charconv>
#include <cmath>

#include "core/base/text.h"

namespace npud {
namespace {

struct Spelling {
  Quantity quantity;
  std::string_view units;  // In lower case, between bars. An empty one is for a bare number.
  double times = 1;
  double over = 1;  // Dividing by 100 is exact where multiplying by 0.01 is not.
};

constexpr auto kSpellings = std::to_array<Spelling>({
    {Quantity::kCount, ""},
    {Quantity::kRatio, "|%", 1, 100},
    {Quantity::kBytes, "|b"},
    {Quantity::kBytes, "kib|kb", 0x1p10},  // The tools mean powers of two by either.
    {Quantity::kBytes, "mib|mb", 0x1p20},
    {Quantity::kBytes, "gib|gb", 0x1p30},
    {Quantity::kBytes, "tib|tb", 0x1p40},
    {Quantity::kWatts, "w"},
    {Quantity::kWatts, "mw", 1, 1e3},
    {Quantity::kWatts, "uw|\u00b5w", 1, 1e6},
    {Quantity::kCelsius, "|c|\u00b0c"},
    {Quantity::kHertz, "mhz", 1e6},
});

}  // namespace

std::optional<double> parse_quantity(std::string_view text, Quantity quantity, std::string_view bare_unit) {
  text = trim(text);
  double number = 0;
  const auto [end, error] = std::from_chars(text.begin(), text.end(), number);
  const std::string unit =
      lower_case(trim(end == text.end() ? bare_unit : std::string_view(end, text.end())));
  const auto* spelling = std::ranges::find_if(kSpellings, [&](const Spelling& any) {
    return any.quantity == quantity && std::ranges::count(split(any.units, '|'), unit) > 0;
  });
  if (error != std::errc() || spelling == kSpellings.end()) return std::nullopt;
  const double value = number * spelling->times / spelling->over;
  const bool possible =
      quantity == Quantity::kCelsius ? value > -273 && value < 1000 : value >= 0 && value <= 0x1p60;
  if (!possible) return std::nullopt;
  return quantity == Quantity::kBytes ? std::round(value) : value;
}

}  // namespace npud
