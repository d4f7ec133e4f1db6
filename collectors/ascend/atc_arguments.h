#pragma once

#include "core/model/debug_rules.h"

namespace npud::ascend {

// The last value of an option such as "--debug_dir", given with "=" or as the next argument.
std::optional<std::string> atc_argument(const std::vector<std::string>& arguments, const std::string& option);

// Adds --op_debug_level and --debug_dir to an atc command that lacks them.
MaybeError add_atc_arguments(const DebugRequest& request, DebugPlan& plan);

}  // namespace npud::ascend
