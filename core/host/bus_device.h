#pragma once

#include <string>
#include <vector>

#include "core/host/host.h"
#include "core/model/device.h"

// What any device's sysfs folder tells, whatever its bus. None of these reads wakes the device.
namespace npud {

struct BusDevice {
  std::string name;  // "fdab0000.npu", "0000:3b:00.0"; empty if it cannot be told.
  std::string driver;
  std::vector<std::string> compatible;  // From the device tree, most specific first.
};

// `folder` is a link to the device, such as /sys/class/accel/accel0/device.
BusDevice read_bus_device(Host& host, const std::string& folder);

// A device tree property that holds NUL-terminated strings.
std::vector<std::string> read_string_list(Host& host, const std::string& path);

// The root node's `compatible`, which names board and SoC. Containers may hide it.
std::vector<std::string> read_board_compatible(Host& host);

// The nodes under /dev/dri whose device has this driver, or this name.
std::vector<std::string> find_drm_nodes(Host& host, const std::string& driver_or_name);

struct RuntimePower {
  std::string status;  // "active", "suspended", "error", ...; empty if unknown.
  Figure active_seconds;

  Health health() const;
};

RuntimePower read_runtime_power(Host& host, const std::string& folder);

}  // namespace npud
