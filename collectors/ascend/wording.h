#pragma once

#include "core/model/wording.h"

namespace npud::ascend {

inline Wording wording() {
  return {
      .line_heads = {"[%w]%_%w(%p):%d-%d-%d-%d:%d:%d.%d",
                     "[ERROR] %d-%d-%d-%t(PID:%d, Device:", "E%c%#%#%#%#: [PID: %d] %d-%d-%d-%d:%d:%d.%d",
                     "E%c%#%#%#%#[PID: %d] %d-%d-%d-%d:%d:%d.%d", "E%c%#%#%#%#: %d-%d-%d-%d:%d:%d.%d",
                     "[PID: %d] %d-%d-%d-%d:%d:%d.%d"},
      .message_heads = {"[%l%tcompiler_depend.ts:%d]"},  // torch_npu's
      .kernel_heads = {"[ascend] [%w]"},
      .phrases = {"E%c%#%#%#%#:",
                  "E%c%#%#%#%#  ",
                  "E%c%#%#%#%#):",
                  "[FUNC:%n]",
                  "[Error]: ",
                  "    Possible Cause: ",
                  "    Solution: ",
                  "TraceBack (most recent call last)",
                  "Rectify the fault",
                  "The error from device(",
                  "An error occurs on the device(",
                  "The extend info",
                  "Fault RAS occurs",
                  "Cluster Exception Location",
                  "InputSection too large",
                  "runtime result = ",
                  "ErrCode=%d",
                  "NPU function error",
                  "OPS function error",
                  "NPU warning",
                  "NPU error",
                  "NPU out of memory",
                  "error code is %#07%#%#%#",
                  "call acl",
                  "aclrt",
                  "HCCL error",
                  "HCCL watchdog",
                  "HCCL operations",
                  "HCCL execution",
                  "Watchdog caught collective",
                  "CAUTION: The operator",
                  "The Inner error is reported",
                  "libhccl.so: ",
                  "DrvMngGet",
                  "dcmi module",
                  "dcmi model"},
      .closings = {"[FILE:%n][LINE:%d]"},
      .names = {"kernel_name=%n", "func_name=%n", "ext=%n", "hash=%d", "The operator '%w::%n'", "[FUNC:%n]",
                "[FILE:%n]", "plog-%d_%d.log", "device-%d_%d.log", "kernel_meta_%d", "te_%n"},
      .compiler_options = {"--op_debug_level", "--op_debug_config", "--debug_dir", "--soc_version",
                           "--framework", "--precision_mode", "--log"},
  };
}

}  // namespace npud::ascend
