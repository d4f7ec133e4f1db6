#pragma once

#include <string>
#include <string_view>

#include "core/model/device.h"

// Values as people type them on the command line.
namespace npud {

// Unix time from "15m" ago, or from a local date with or without its time.
Figure parse_moment(const std::string& text);
// A ratio from "10%". A bare 0.1 is refused, since it could mean 10% or 0.1%.
Figure parse_percentage(std::string_view text);

}  // namespace npud
