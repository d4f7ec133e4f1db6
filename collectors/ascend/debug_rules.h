#pragma once

#include "core/model/debug_rules.h"

namespace npud::ascend {

DebugRules debug_rules();

}  // namespace npud::ascend
