#pragma once

#include "core/model/log_rules.h"

namespace npud::rockchip {

// What the RKNN and RKLLM runtimes write to an application's output.
bool read_runtime_line(const LogLine& line, LogMemory& memory, LogSink& sink);

// The vendor's rknpu driver, the mainline rocket driver, and the NPU's IOMMU.
bool read_kernel_line(const LogLine& line, LogMemory& memory, LogSink& sink);

}  // namespace npud::rockchip
