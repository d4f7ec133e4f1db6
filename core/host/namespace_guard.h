#pragma once

#include <string>

#include "core/host/host.h"

// Ascend's driver takes most callers for a container, and reserves every chip that they open for their
// mount namespace, as long as its oldest process lives. It exempts two: a process in the host's mount
// namespace, and root in a privileged container (uda_cur_is_admin in its uda_access.c).
namespace npud {

// What a tool would inherit from this process. Text is empty where it could not be read.
struct ToolStanding {
  std::string mount_namespace;  // As the links in /proc/self/ns read: "mnt:[4026531841]".
  std::string pid_namespace;
  std::string user_namespace;
  std::string mounts;  // mountinfo
  std::string mounts_of_pid_1;
  bool gets_all_capabilities = false;  // Those numbered 0 to 37.
  bool memory_cgroup_is_read_only = false;
};

// Always of this process, whatever --path.rootfs says, and not through Host, so that no bundle holds it.
ToolStanding read_tool_standing();

// Why neither exemption can be shown; empty if one can.
std::string why_taken_for_a_container(const ToolStanding& standing);

// Refuses a command that has `reserving_nodes`, unless it is exempt or cannot reach the real driver.
// `root` is --path.rootfs, and empty for "/".
MaybeError guard_mount_namespace(const ToolCommand& command, const std::string& root);

}  // namespace npud
