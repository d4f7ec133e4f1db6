#pragma once

#include <nlohmann/json_fwd.hpp>
#include <string>

#include "core/model/device.h"
#include "npudctl/terminal/terminal.h"

namespace npud {

enum class Models { kAll, kChosen };  // The chosen one is the new document's own.

// The document behind `--compare --json`. With `limit_ratio` it has a "gate".
nlohmann::json compare_profiles(const nlohmann::json& profile, const nlohmann::json& baseline,
                                Figure limit_ratio = {}, Models which = Models::kAll);

std::string render_comparison(const nlohmann::json& comparison, const Terminal& terminal);

}  // namespace npud
