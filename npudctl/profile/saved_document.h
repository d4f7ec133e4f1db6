#pragma once

#include <nlohmann/json_fwd.hpp>

#include "core/base/result.h"

namespace npud {

// A copy of what `npudctl profile --json` once printed, with only the known keys, each of its right
// type, and only printable text. The error names the key at fault.
Result<nlohmann::json> checked_document(const nlohmann::json& saved);

}  // namespace npud
