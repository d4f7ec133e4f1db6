#pragma once

#include "core/model/debug_rules.h"

namespace npud::gaudi {

DebugRules debug_rules();

}  // namespace npud::gaudi
