#pragma once

#include <sys/types.h>

#include <cstdint>
#include <string>
#include <vector>

// What a running process holds, as the kernel sees it.
namespace npud::testing {

// A figure of /proc/<pid>/status, such as "Threads", or "RssAnon" in KiB.
int64_t status_figure(pid_t pid, const std::string& name);
// Those whose target holds `part`.
size_t count_descriptors(pid_t pid, const std::string& part = "");
size_t count_descriptors_outside(pid_t pid, const std::string& folder);
// Zombies too.
std::vector<pid_t> children_of(pid_t pid);
// 0 while npud has none.
pid_t web_process_of(pid_t daemon);
// Those still running in the session that a tool leads.
std::vector<pid_t> members_of_session(pid_t leader);

}  // namespace npud::testing
