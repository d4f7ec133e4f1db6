#pragma once

#include "core/model/log_rules.h"

namespace npud::rebellions {

LogRules log_rules();

}  // namespace npud::rebellions
