#pragma once

#include <vector>

#include "core/host/bus_device.h"

namespace npud {

// Those that the device tree describes and enables, and that no driver has taken.
std::vector<BusDevice> find_unbound_platform_devices(Host& host);

}  // namespace npud
