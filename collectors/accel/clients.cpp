#include "collectors/accel/clients.h"

#include <fmt/core.h>

#include <algorithm>
#include <utility>

#include "core/host/proc.h"

namespace npud::accel {
namespace {

constexpr const char* kPtraceFix = "run as root or with CAP_SYS_PTRACE";

Gap lacks_statistics(std::string figure) {
  const char* finding = figure == "load" ? "driver_too_old" : "";
  return {std::move(figure), "this build of the driver does not report it in fdinfo",
          "use a newer kernel, or the maker's own build of the driver", false, finding};
}

Gap gap_for(std::string figure, Gap obstacle) {
  obstacle.figure = std::move(figure);
  return obstacle;
}

void add_client(Host& host, const ProcessInfo& process, int fd, std::string_view driver,
                const std::string& bus_id, Clients& clients) {
  const auto text = host.read(proc_path(process.pid, fmt::format("fdinfo/{}", fd)));
  if (!text) {
    if (host.link(proc_path(process.pid, fmt::format("fd/{}", fd))).failed_with(ErrorKind::kNotFound)) return;
    const bool refused = text.failed_with(ErrorKind::kPermission);
    clients.obstacle = Gap{"", text.error().message, refused ? kPtraceFix : "", refused};
    return;
  }
  ClientStats stats = parse_fdinfo(*text);
  // Since the scan, the number may have gone to another file, such as a GPU's.
  const bool other_driver = !stats.driver.empty() && !stats.driver.starts_with(driver);
  const bool other_device = !stats.pci_address.empty() && !bus_id.empty() && stats.pci_address != bus_id;
  if (other_driver || other_device) {
    clients.obstacle = Gap{"", "a process's descriptor now belongs to another device"};
    return;
  }
  const std::string id = stats.client_id ? std::to_string(*stats.client_id)
                                         : fmt::format("{}/{}/{}", process.pid, process.start_ticks, fd);
  clients.by_id.try_emplace(id, Client{process.pid, process.command, std::move(stats)});
}

}  // namespace

Clients read_clients(const PollContext& context, std::string_view driver, DeviceReading& device,
                     Report& report) {
  if (device.nodes.empty()) return {.obstacle = Gap{"", "the driver's device node was not found"}};
  if (!std::ranges::all_of(device.nodes,
                           [&](const auto& node) { return context.scan.nodes.contains(node); })) {
    report.needs_holders = true;
    return {.obstacle = Gap{"", "it is the sum over processes, which have not been scanned",
                            "leave the processes collector enabled"}};
  }
  Clients clients;
  for (const ProcessInfo& process : context.scan.processes) {
    for (const OpenNode& open : process.nodes) {
      if (std::ranges::count(device.nodes, open.node) == 0) continue;
      add_client(context.host, process, open.fd, driver, device.identity.bus_id, clients);
    }
  }
  if (context.scan.unreadable > 0) {
    clients.obstacle = Gap{"", "it is the sum over processes, and some cannot be read", kPtraceFix, true};
  }
  if (clients.obstacle && !clients.by_id.empty()) {
    device.notes.emplace_back("figures cover only the processes that can be read");
  }
  return clients;
}

void store_client_memory(const Clients& clients, DeviceReading& device) {
  Figure& used = device.values.memory_used_bytes;
  if (clients.by_id.empty() && !clients.obstacle) used = 0;
  for (const auto& [id, client] : clients.by_id) {
    if (!client.stats.memory_bytes) continue;
    used = used.value_or(0) + *client.stats.memory_bytes;
    device.processes.push_back({client.pid, client.command, client.stats.memory_bytes});
  }
  if (used) return;
  device.gaps.push_back(clients.by_id.empty() ? gap_for("memory", *clients.obstacle)
                                              : lacks_statistics("memory"));
}

void ClientLoad::store(const Clients& clients, TimePoint now, DeviceReading& device, Report& report) {
  const auto earlier = std::exchange(nanoseconds_, {});
  const double elapsed = to_seconds(now - std::exchange(time_, now));
  std::map<std::string, double> seconds_by_engine;
  for (const auto& [id, client] : clients.by_id) {
    for (const auto& [name, engine] : client.stats.engines) {
      int64_t& busy = nanoseconds_[{id, name}];
      busy = engine.busy_nanoseconds;
      const auto before = earlier.find({id, name});
      if (before == earlier.end()) continue;  // Nothing says when a new client's time was spent.
      busy = std::max(busy, before->second);  // The kernel allows a counter to dip for a moment.
      seconds_by_engine[name] +=
          static_cast<double>(busy - before->second) / 1e9 / static_cast<double>(engine.capacity);
    }
  }

  if (clients.by_id.empty() && clients.obstacle) {
    device.gaps.push_back(gap_for("load", *clients.obstacle));
  } else if (clients.by_id.empty()) {
    device.values.utilization_ratio = 0;
  } else if (nanoseconds_.empty()) {
    device.gaps.push_back(lacks_statistics("load"));
  } else if (seconds_by_engine.empty() || elapsed <= 0) {
    report.needs_second_sample = true;
    device.gaps.push_back({"load", "it needs a second sample"});
  } else {
    double busiest = 0;
    for (const auto& [name, seconds] : seconds_by_engine) busiest = std::max(busiest, seconds);
    device.values.utilization_ratio = std::min(busiest / elapsed, 1.0);  // Clients' jobs can overlap.
  }
}

}  // namespace npud::accel
