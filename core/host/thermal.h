#pragma once

#include <optional>
#include <string>
#include <vector>

#include "core/host/host.h"
#include "core/model/device.h"

// /sys/class/thermal. Zones and cooling devices are found by type: their numbers differ by board.
namespace npud {

struct ThermalZone {
  std::string folder;
  std::string sensor;  // "npu" for the NPU's own zone, "soc" for a stand-in.
};

// The zone that names the NPU, else the SoC's, else the CPU's.
std::optional<ThermalZone> find_npu_thermal_zone(Host& host);

// The folder of the zone that names the SoC itself; empty if there is none.
std::string find_soc_thermal_zone(Host& host);

// Stores the zone's temperature, or the gap that explains why there is none.
void read_thermal_zone(Host& host, const std::optional<ThermalZone>& zone, DeviceReading& device);

// Folders of the cooling devices whose type matches the glob.
std::vector<std::string> find_cooling_devices(Host& host, const std::string& type_pattern);

// 1 if any of them is in force, 0 if none is, nothing if none could be read.
Figure read_cooling_in_force(Host& host, const std::vector<std::string>& folders);

}  // namespace npud
