#pragma once

#include <string>

#include "daemon/metrics/self_metrics.h"
#include "engine/devices/snapshot.h"

namespace npud {

// Prometheus 3 refuses a scrape without it.
inline constexpr const char* kExpositionContentType = "text/plain; version=0.0.4; charset=utf-8";

std::string exposition(const Snapshot& snapshot, bool last_reload_successful,
                       const ChildUsage& web_process = {});

}  // namespace npud
