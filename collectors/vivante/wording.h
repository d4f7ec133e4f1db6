#pragma once

#include "core/model/wording.h"

namespace npud::vivante {

inline Wording wording() {
  return {
      // Programs that the vendor's toolkit generates log through the same macros.
      .message_heads = {"%l [%w:%d]", "%l [%w():%d]", "%l [%n:%w:%d]"},
      .kernel_heads = {"[galcore]", "galcore:", "galcore %n:", "Galcore version", "GPU[%d]",
                       "etnaviv-gpu %n:", "etnaviv etnaviv:", "[drm] Initialized etnaviv", "npu: platform_"},
      .phrases = {"Failed to compile vx shader",
                  "Failed to verify graph",
                  "compile to binary failed",
                  "Failed to run graph",
                  "Failed to copy input tensor",
                  "Run graph the %d time fail",
                  "Vx delegate: ",
                  "Fallback unsupported op",
                  "Cannot find the header file cl_viv",
                  "(%d:%d) : error : ",
                  "with delegate (Vx Delegate)",
                  "(Vx Delegate) failed",
                  "layer id: %d",
                  "layer_id:%_%d",
                  "operation_id:%d",
                  "shader kernel name: ",
                  "execution time:%_%d us",
                  "TOTAL_%w_BANDWIDTH",
                  "AXI_%w_BANDWIDTH",
                  "DDR_%w_BANDWIDTH",
                  "GPUTOTALCYCLES:",
                  "GPUIDLECYCLES:",
                  "VPC_ELAPSETIME:",
                  "Create Neural Network: ",
                  "Verify Graph: ",
                  "Run the %d time: ",
                  "vxProcessGraph",
                  "#productname=",
                  "VX Thread: ",
                  "HAL user version",
                  "HAL kernel version",
                  "Create tensor fail",
                  "Build program fail",
                  "Create node[%d]",
                  "Setup node[%d]",
                  "GPU DRV CONFIG",
                  "GPU STATE DUMP",
                  "DMA appears to be stuck",
                  "AXI BUS ERROR",
                  "MMU exception is detected",
                  "MMU%d: exception address",
                  "System is too hot",
                  "System is a little hot",
                  "Hot alarm is canceled"},
      // The task's command line follows its name.
      .closings = {"offending task: %n", "offending task:"},
      // Also the libraries by which a program that draws is told from one that uses the NPU.
      .names = {"kernel name: %w", "libEGL%n", "libGL%n", "libgbm%n", "libvulkan%n", "libOpenV%n", "libg2d%n",
                "libvx_delegate%n", "libtim-vx%n", "libovxlib%n", "libnnrt%n", "libnnsdk%n",
                "libNNArchPerf%n", "libneuralnetworks%n"},
  };
}

}  // namespace npud::vivante
