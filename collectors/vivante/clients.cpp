#include "collectors/vivante/clients.h"

#include <fmt/core.h>

#include <algorithm>

#include "collectors/vivante/discovery.h"
#include "core/host/proc.h"

namespace npud::vivante {
namespace {

// A program can load the NPU's libraries long after it starts drawing.
constexpr Duration kVerdictLifetime = std::chrono::seconds(30);

}  // namespace

Holders read_holders(const PollContext& context, const std::string& status_folder) {
  Holders holders;
  const auto clients = context.host.read(status_folder + "/clients");
  if (clients) {
    for (const auto& [pid, name] : parse_clients(*clients)) holders.clients[pid] = {pid, name};
  } else if (!context.scan.nodes.contains(kNode) || context.scan.unreadable > 0) {
    holders.unlisted = clients.error();
  }
  // Anyone can narrow vidmem to one process, so it never says who is absent.
  for (const auto& [pid, memory] : parse_vidmem(context.host.read(status_folder + "/vidmem").value_or(""))) {
    holders.clients.try_emplace(pid, ProcessUse{pid, memory.name}).first->second.memory_bytes =
        memory.current_bytes;
  }
  for (const auto& client : holders.clients) holders.start_ticks[client.first] = 0;
  for (const ProcessInfo& process : context.scan.processes) {
    const bool holds =
        std::ranges::any_of(process.nodes, [](const OpenNode& open) { return open.node == kNode; });
    if (holds || holders.clients.contains(process.pid))
      holders.start_ticks[process.pid] = process.start_ticks;
  }
  return holders;
}

std::vector<std::string> profiling_variables() {
  return {"VIV_VX_PROFILE", "VIV_PROFILE", "CNN_PERF"};
}

std::optional<Gap> find_profiling_risk(Host& host, const Holders& holders) {
  if (holders.unlisted) {
    return Gap{"load",
               "not read, as the NPU's users are unknown and may be profiling: " + holders.unlisted->message};
  }
  for (const auto& holder : holders.start_ticks) {
    const int pid = holder.first;
    const auto environment = read_environment(host, pid, profiling_variables());
    if (environment.failed_with(ErrorKind::kNotFound)) continue;  // It has gone.
    if (!environment) {
      Gap gap{"load",
              fmt::format("not read, as process {} may be profiling: {}", pid, environment.error().message)};
      gap.needs_privilege = environment.failed_with(ErrorKind::kPermission);
      if (gap.needs_privilege) gap.fix = "run as root, or with CAP_SYS_PTRACE and CAP_DAC_READ_SEARCH";
      return gap;
    }
    if (std::ranges::any_of(*environment,
                            [](const auto& set) { return !set.second.empty() && set.second != "0"; })) {
      return Gap{"load", fmt::format("not read while process {} is profiling, which it would spoil", pid),
                 "wait for that process to end"};
    }
  }
  return std::nullopt;
}

void HolderSorter::sort(Host& host, const Holders& holders, DeviceReading& device) {
  std::map<int, Verdict> verdicts;
  for (const auto& [pid, start_ticks] : holders.start_ticks) {
    Verdict verdict = verdicts_[pid];
    const bool reused = verdict.start_ticks != 0 && start_ticks != 0 && verdict.start_ticks != start_ticks;
    if (reused || host.now() >= verdict.expiry) {
      verdict.bystander = maps_only_graphics(host.read(proc_path(pid, "maps")).value_or(""));
      verdict.expiry = host.now() + kVerdictLifetime;
    }
    if (start_ticks != 0) verdict.start_ticks = start_ticks;
    verdicts[pid] = verdict;
    if (verdict.bystander) {
      device.bystanders.push_back(pid);
    } else if (holders.clients.contains(pid)) {
      device.processes.push_back(holders.clients.at(pid));
    }
  }
  verdicts_ = std::move(verdicts);
}

}  // namespace npud::vivante
