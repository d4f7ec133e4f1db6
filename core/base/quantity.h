#pragma once

#include <optional>
#include <string_view>

namespace npud {

enum class Quantity { kCount, kRatio, kBytes, kWatts, kCelsius, kHertz };

// A number and its unit as a vendor's tool prints them, such as "768 MiB", "21500mW" or "4%", in base
// units. A bare number is in `bare_unit`; without one it is a percentage for a ratio, and nothing for
// watts and hertz. Nothing either for "N/A", another quantity's unit, or an impossible value.
std::optional<double> parse_quantity(std::string_view text, Quantity quantity,
                                     std::string_view bare_unit = {});

}  // namespace npud
