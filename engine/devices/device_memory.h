#pragma once

#include "core/model/collector_spec.h"
#include "engine/devices/device_survey.h"

namespace npud {

// The note that carries the devices over a restart.
struct DeviceMemory {
  static constexpr const char* kNote = "devices";

  std::vector<KnownDevice> devices;
  std::map<std::string, Figures> error_counts;  // By device, then by what is counted.

  bool operator==(const DeviceMemory&) const = default;
};

// `machine` names the boot and the tree that was read. Nothing is remembered of another.
std::string encode_device_memory(const DeviceMemory& memory, const Registry& registry,
                                 const std::string& machine);
DeviceMemory decode_device_memory(const std::string& text, const Registry& registry,
                                  const std::string& machine);

}  // namespace npud
