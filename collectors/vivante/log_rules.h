#pragma once

#include "core/model/log_rules.h"

namespace npud::vivante {

// A job's console: ovxlib (also inside TIM-VX), the TensorFlow Lite delegate and the shader compiler.
bool read_line(const LogLine& line, LogMemory& memory, LogSink& sink);

}  // namespace npud::vivante
