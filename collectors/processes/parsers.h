#pragma once

#include <optional>
#include <string>
#include <string_view>

#include "core/model/process.h"

// Files under /proc/<pid>; see proc(5) and cgroups(7).
namespace npud::processes {

// Version 1 or 2, with systemd's or the plain cgroupfs layout.
Workload parse_cgroup(std::string_view text);

struct Stat {
  std::string command;
  int parent = 0;
  int64_t start_ticks = 0;
  bool is_kernel_thread = false;
};

std::optional<Stat> parse_stat(std::string_view text);

struct Status {
  std::optional<uint32_t> uid;  // The real one.
  std::vector<uint32_t> groups;
  std::optional<int> inner_pid;
};

Status parse_status(std::string_view text);

}  // namespace npud::processes
