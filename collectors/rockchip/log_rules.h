#pragma once

#include "core/model/log_rules.h"

namespace npud::rockchip {

LogRules log_rules();

}  // namespace npud::rockchip
