#pragma once

#include "engine/api/viewer.h"
#include "engine/recording/recording.h"

namespace npud {

// Collectors read more of /proc than they keep. This cuts a recording down to what they need of
// `jobs`, and to what `viewer` may see of that.
void keep_what_may_be_seen(Recording& recording, const Registry& registry,
                           const std::vector<ProcessInfo>& jobs, const Viewer& viewer);

// A process's cgroup file that tells no more than status does.
std::string cgroup_of(const Workload& workload);

// Whether the call found a process's descriptor to be no device. A host can have millions.
bool is_everyday_descriptor(const RecordedCall& call);

}  // namespace npud
