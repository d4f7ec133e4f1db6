#pragma once

#include <nlohmann/json_fwd.hpp>
#include <string>

namespace npud {

// One page that loads nothing else. Only its sorting needs scripts. A comparison leads it.
std::string profile_html(const nlohmann::json& profile, const nlohmann::json* comparison = nullptr);

}  // namespace npud
