#pragma once

#include "core/model/log_rules.h"

namespace npud::ascend {

LogRules log_rules();

// Empty if it is not set.
std::string variable_of(const ProcessInfo& job, const std::string& name);

}  // namespace npud::ascend
