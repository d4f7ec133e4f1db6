#pragma once

#include <string>

#include "npudctl/profile/models.h"

namespace npud {

// Every reason why these two sides' times cannot be held against each other. With `needs_every_model`, a
// document that was saved without some of its log's models is one.
std::vector<std::string> comparison_doubts(const nlohmann::json& profile, const nlohmann::json& baseline,
                                           const std::vector<ModelPair>& pairs, bool needs_every_model);

}  // namespace npud
