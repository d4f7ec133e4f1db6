#pragma once

#include "config/config.h"
#include "core/host/host.h"
#include "engine/devices/snapshot.h"

namespace npud::fuzz {

using HostSource = std::function<Host&(const CollectorSpec& collector)>;

// Polls as the engine does, but on this thread, and without catching what a collector throws. Three
// rounds find the devices, then their holders, then the loads that are a difference of two samples.
Snapshot poll_collectors(const Registry& registry, const Config& config, const HostSource& host_for);

}  // namespace npud::fuzz
