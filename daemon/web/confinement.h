#pragma once

#include "core/base/result.h"

// Both are for a process with one thread, and cannot be undone.
namespace npud {

// Gives up every capability. Root also becomes `nobody`, where it may.
MaybeError drop_privileges();

// Leaves the calls that serve connections on the descriptors at hand; all others fail with EPERM.
// Gives false if the kernel has no seccomp.
Result<bool> restrict_system_calls();

}  // namespace npud
