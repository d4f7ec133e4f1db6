#pragma once

#include "core/model/event.h"

namespace npud::gaudi {

// "synFail" for 26; "unknown" for a number that a later release added.
std::string_view status_name(int status);
// A synStatus or a failure dump's reason, by code or by name.
std::optional<Explanation> explain(std::string_view query);

}  // namespace npud::gaudi
