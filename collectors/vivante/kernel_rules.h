#pragma once

#include "core/model/log_rules.h"

namespace npud::vivante {

bool read_galcore_line(const LogLine& line, LogMemory& memory, LogSink& sink);
bool read_etnaviv_line(const LogLine& line, LogMemory& memory, LogSink& sink);

inline bool read_kernel_line(const LogLine& line, LogMemory& memory, LogSink& sink) {
  return read_etnaviv_line(line, memory, sink) || read_galcore_line(line, memory, sink);
}

// Galcore calls every core a GPU. The NPU's aliases tell the rules which index is its own, and which
// are known to be graphics cores.
inline std::string own_core_alias(int64_t index) {
  return "core" + std::to_string(index);
}
inline std::string graphics_core_alias(int64_t index) {
  return "beside-gpu" + std::to_string(index);
}

}  // namespace npud::vivante
