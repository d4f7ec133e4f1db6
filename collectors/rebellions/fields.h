#pragma once

#include <optional>
#include <string>
#include <string_view>

#include "core/model/device.h"

// Single values as the tool and the driver spell them. "N/A" and garbage give nothing.
namespace npud::rebellions {

std::string parse_word(std::string_view text);
// As a ratio.
Figure parse_percent(std::string_view text);
// "16" or "x16".
Figure parse_lanes(std::string_view text);
// 14 for "P14".
std::optional<int> parse_pstate(std::string_view text);
// 0 if it is none.
int parse_pid(std::string_view text);

}  // namespace npud::rebellions
