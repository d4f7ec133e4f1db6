#pragma once

#include "engine/devices/recent_samples.h"
#include "engine/devices/snapshot.h"

namespace npud {

// The answer to /status.json. It is served over TCP, so each key is listed by hand:
// what is added to Snapshot or to the control API does not appear here.
std::string page_data(const Snapshot& snapshot, const RecentSamples& samples, double history_seconds,
                      bool ready);

}  // namespace npud
