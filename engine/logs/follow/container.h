#pragma once

#include <array>
#include <string>
#include <vector>

#include "core/model/process.h"
#include "engine/logs/follow/path_scope.h"

// Where a container's output goes.
namespace npud {

// A runtime logs the streams of a container's first process, and no others.
struct FirstProcess {
  int pid = 0;
  std::array<std::string, 2> outputs;  // What its stdout and stderr link to.
};

// Reads all of /proc.
FirstProcess find_first_process(const std::string& rootfs, const std::string& container_id);
// False for a process that entered the container later, as with `docker exec`.
bool descends_from(const std::string& rootfs, int pid, int ancestor);

// Globs for the runtime's log file, the likeliest first.
std::vector<std::string> container_log_paths(const Workload& workload, const PathScope& host_root);
// For a container without such a file.
bool may_log_to_journal(const Workload& workload, const PathScope& host_root);

}  // namespace npud
