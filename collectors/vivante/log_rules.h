#pragma once

#include "core/model/log_rules.h"

namespace npud::vivante {

LogRules log_rules();

// Galcore calls every core a GPU. The NPU's aliases tell which index is its own, and which are known to be
// graphics cores.
inline std::string own_core_alias(int64_t index) {
  return "core" + std::to_string(index);
}
inline std::string graphics_core_alias(int64_t index) {
  return "beside-gpu" + std::to_string(index);
}

}  // namespace npud::vivante
