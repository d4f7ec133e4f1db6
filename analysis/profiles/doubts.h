#pragma once

#include <string>

#include "analysis/profiles/models.h"

namespace npud {

// Every reason why these two sides' times cannot be held against each other. With `needs_every_model`, a
// report that was saved without some of its log's models is one.
std::vector<std::string> comparison_doubts(const ProfileReport& profile, const ProfileReport& baseline,
                                           const std::vector<ModelPair>& pairs, bool needs_every_model);

}  // namespace npud
