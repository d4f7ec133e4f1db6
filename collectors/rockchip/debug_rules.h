#pragma once

#include "core/model/debug_rules.h"

namespace npud::rockchip {

inline constexpr const char* kRknnLevelVariable = "RKNN_LOG_LEVEL";
inline constexpr const char* kRkllmLevelVariable = "RKLLM_LOG_LEVEL";

DebugRules debug_rules();

}  // namespace npud::rockchip
