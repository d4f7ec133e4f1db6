#pragma once

#include <string>

#include "engine/devices/snapshot.h"

namespace npud {

// Why a device is not healthy, in words that anyone who can read /metrics may see; empty if it is.
// Health::reason is never used, since it can quote a path, a tool or a log.
std::string public_health_reason(const DeviceReading& device, const Snapshot& snapshot);

}  // namespace npud
