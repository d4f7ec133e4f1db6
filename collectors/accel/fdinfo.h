#pragma once

#include <cstdint>
#include <map>
#include <optional>
#include <string>
#include <string_view>

#include "core/model/device.h"

// /proc/<pid>/fdinfo/<fd>. See the kernel's Documentation/gpu/drm-usage-stats.rst.
namespace npud::accel {

struct EngineUse {
  int64_t busy_nanoseconds = 0;
  int64_t capacity = 1;  // How many identical engines share the name.
};

// All empty for a driver that prints no statistics.
struct ClientStats {
  std::string driver;
  std::string pci_address;
  std::optional<int64_t> client_id;
  std::map<std::string, EngineUse> engines;
  Figure memory_bytes;
};

ClientStats parse_fdinfo(std::string_view text);

// "512", "12 KiB" or "3 MiB". The kernel picks the unit anew at each read.
Figure parse_memory_size(std::string_view text);

}  // namespace npud::accel
