#pragma once

#include "core/model/wording.h"

namespace npud::accel {

inline Wording wording() {
  return {
      .kernel_heads = {"amdxdna %n:", "intel_vpu %n:", "qaic %n:", "[drm] Initialized intel_vpu"},
      .phrases = {"ZE_RESULT_ERROR_"},
  };
}

}  // namespace npud::accel
