#pragma once

#include "core/model/debug_rules.h"

namespace npud::rebellions {

DebugRules debug_rules();

}  // namespace npud::rebellions
