#pragma once

#include <nlohmann/json.hpp>
#include <optional>
#include <string>

#include "core/base/result.h"

namespace npud {

// The document of profile_json() for a log, a debug run's folder or a saved document, with the log's other
// models under "other_models"; empty if the file holds no profile. "-" is standard input. Model 0 is the one
// that ran last; one that is not there is an error.
Result<std::optional<nlohmann::json>> read_profile(const std::string& path, std::optional<size_t> model = {});

}  // namespace npud
