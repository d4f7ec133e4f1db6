#pragma once

#include <string>
#include <vector>

#include "core/host/host.h"
#include "core/model/process.h"

namespace npud {

// "/proc/<pid>/<file>"
std::string proc_path(int pid, std::string_view file);

// The variables that match one of the globs; no other is kept. Only for a process that holds an NPU
// or runs a vendor's compiler.
Result<Environment> read_environment(Host& host, int pid, const std::vector<std::string>& variables);

}  // namespace npud
