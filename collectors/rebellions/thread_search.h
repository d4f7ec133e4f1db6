#pragma once

#include "core/model/profile.h"

namespace npud::rebellions {

// The SDK prints no layers: its only profile is the output of search_num_threads.
ProfileRules profile_rules();

}  // namespace npud::rebellions
