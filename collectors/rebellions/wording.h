#pragma once

#include "core/model/wording.h"

namespace npud::rebellions {

inline Wording wording() {
  return {
      .line_heads = {"DEBUG [rebel-compiler]", "INFO [rebel-compiler]", "WARNING [rebel-compiler]",
                     "ERROR [rebel-compiler]", "CRITICAL [rebel-compiler]"},
      .kernel_heads = {"rebellions %n:"},
      .phrases = {"RBLNRuntimeError:",
                  "RBLNCompileError:",
                  "RBLNError:",
                  "Failed to create RBLN runtime",
                  "Error occurred while compiling the model",
                  "Device %d is not a valid NPU device",
                  "environment variable RBLN_",
                  "deploy build (raw: ",
                  "code=%d INIT_",
                  "code=%d RUN_",
                  "code=%d SYS_",
                  "code=%d LOADING_",
                  "code=%d RCCL_",
                  "RuntimeError: INIT_",
                  "RuntimeError: RUN_",
                  "RuntimeError: SYS_",
                  "RuntimeError: RCCL_",
                  "SYS_E%w: ",
                  "Computation graph ",
                  "Not enough NPU memory",
                  "Device rbln not supported",
                  "op ran on CPU instead of RBLN"},
  };
}

}  // namespace npud::rebellions
