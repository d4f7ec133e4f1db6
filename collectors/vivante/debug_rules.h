#pragma once

#include "core/model/debug_rules.h"

namespace npud::vivante {

DebugRules debug_rules();

}  // namespace npud::vivante
