#include "collectors/rebellions/contexts.h"

#include <algorithm>
#include <set>

#include "collectors/rebellions/fields.h"
#include "core/base/quantity.h"
#include "core/base/text.h"

namespace npud::rebellions {

std::vector<Context> parse_ctx_info(std::string_view text) {
  constexpr size_t kMemoryColumn = 4;
  constexpr size_t kMostOnOneDevice = 1024;
  std::vector<Context> contexts;
  for (const std::string_view line : split_lines(text)) {
    const auto cells = split(line, ',');
    if (cells.size() <= kMemoryColumn) continue;
    Context context{.pid = parse_pid(cells[0]), .id = parse_integer(cells[1])};
    if (context.pid == 0) continue;  // Its process was killed.
    if (parse_quantity(cells[kMemoryColumn], Quantity::kBytes) == 0) context.memory_bytes = 0;
    contexts.push_back(std::move(context));
    if (contexts.size() == kMostOnOneDevice) break;
  }
  return contexts;
}

void narrow_candidates(PlacedContext& placed, const DriverContexts& by_device) {
  const Context& wanted = placed.context;
  const auto same_pid = [&](const Context& other) { return other.pid == wanted.pid; };
  const auto same_id = [&](const Context& other) {
    return same_pid(other) && other.id && other.id == wanted.id;
  };
  std::vector<size_t> with_id;
  std::vector<size_t> with_pid;
  bool all_read = true;
  for (const size_t device : placed.candidates) {
    const auto& contexts = by_device.at(device);
    all_read = all_read && contexts;
    if (contexts && std::ranges::any_of(*contexts, same_id)) with_id.push_back(device);
    if (contexts && std::ranges::any_of(*contexts, same_pid)) with_pid.push_back(device);
  }
  if (with_id.size() == 1) {
    placed.candidates = with_id;
  } else if (all_read && with_pid.size() == 1) {
    placed.candidates = with_pid;
  }
}

void store_contexts(const std::vector<PlacedContext>& contexts, Report& report) {
  std::set<int> working;
  std::set<std::pair<size_t, int>> working_on;
  for (const auto& [context, candidates] : contexts) {
    if (context.memory_bytes == 0) continue;
    working.insert(context.pid);
    if (candidates.size() == 1) working_on.emplace(candidates.front(), context.pid);
  }

  std::set<std::pair<size_t, int>> bystanders;
  for (const auto& [context, candidates] : contexts) {
    // The runtime can open an empty context on every device of the host.
    if (context.memory_bytes == 0 && working.contains(context.pid)) {
      for (const size_t device : candidates) {
        if (!working_on.contains({device, context.pid})) bystanders.emplace(device, context.pid);
      }
      continue;
    }
    auto& list =
        candidates.size() == 1 ? report.devices.at(candidates.front()).processes : report.unattributed;
    list.push_back({context.pid, context.command, context.memory_bytes});
  }
  for (const auto& [device, pid] : bystanders) report.devices.at(device).bystanders.push_back(pid);
}

}  // namespace npud::rebellions
