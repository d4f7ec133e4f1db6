#include "core/host/unbound.h"

#include "core/host/attributes.h"

namespace npud {

std::vector<BusDevice> find_unbound_platform_devices(Host& host) {
  const std::string bus = "/sys/bus/platform/devices";
  std::vector<BusDevice> devices;
  for (const std::string& name : entries(host, bus)) {
    BusDevice device = read_bus_device(host, bus + "/" + name);
    device.name = name;
    if (device.driver.empty() && !device.compatible.empty()) devices.push_back(std::move(device));
  }
  return devices;
}

}  // namespace npud
