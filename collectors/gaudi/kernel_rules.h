#pragma once

#include "core/model/log_rules.h"

namespace npud::gaudi {

bool read_kernel_line(const LogLine& line, LogMemory& memory, LogSink& sink);

}  // namespace npud::gaudi
