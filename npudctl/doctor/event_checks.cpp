#include <fmt/core.h>

#include "core/base/text.h"
#include "core/base/time.h"
#include "npudctl/doctor/checks.h"
#include "npudctl/terminal/event_view.h"
#include "npudctl/terminal/units.h"

namespace npud::doctor {
namespace {

constexpr int64_t kRepeatedResets = 3;
constexpr size_t kResetsAsEvidence = 5;

std::string reset_text(const ShownEvent& event) {
  std::string holder = event.details.contains("held_by") ? event.details.at("held_by") : "";
  if (event.pid != 0)
    holder = fmt::format("{} (pid {})", event.command.empty() ? "a process" : event.command, event.pid);
  const std::string repeats = event.count == 1 ? ""
                                               : fmt::format(" and {} more by {}", event.count - 1,
                                                             format_local_time(event.last_seconds()));
  return "reset at " + format_local_time(event.timestamp_seconds) + repeats +
         (holder.empty() ? "" : ", held by " + holder);
}

std::string present_holders(const std::string& device, const Facts& facts) {
  std::vector<std::string> holders;
  for (const ShownProcess& process : facts.status.processes) {
    if (process.device == device) holders.push_back(fmt::format("{} (pid {})", process.command, process.pid));
  }
  return holders.empty() ? "" : "held now by " + join(holders, ", ");
}

void check_resets(const ShownDevice& device, const Facts& facts, Findings& findings) {
  const std::string& name = device.name;
  std::vector<std::string> evidence;
  int64_t resets = 0;
  double first = unix_seconds_now();
  for (const ShownEvent& event : facts.events) {
    // Any user can write a reset into a file, so only the kernel's count.
    if (event.kind == EventKind::kReset && event.device == name && !event.owner) {
      evidence.push_back(reset_text(event));
      resets += event.count;
      first = std::min(first, event.timestamp_seconds);
    }
  }
  std::string how_often = fmt::format("{} times in the last day", resets);
  if (unix_seconds_now() - first > 24 * 3600)  // Repeats that reach into the day can have begun before it.
    how_often = fmt::format("{} times since {}", resets, format_local_time(first));
  if (resets < kRepeatedResets) {
    // A counter can include routine resets, such as one after each job, so it serves only where no log does.
    const double counted = device.values.resets.value_or(0);
    if (spec_of_device(device).logs.read_kernel_header || counted < double{kRepeatedResets}) return;
    how_often = fmt::format("{:.0f} times since its driver was loaded", counted);
    evidence = {fmt::format("the driver's reset counter is {:.0f}", counted)};
  }
  if (evidence.size() > kResetsAsEvidence)
    evidence.erase(evidence.begin(), evidence.end() - kResetsAsEvidence);
  evidence.push_back(present_holders(name, facts));
  findings.add(
      {"repeated_resets",
       Severity::kWarning,
       name + " was reset " + how_often,
       evidence,
       "One job each time points to its model or runtime; different jobs point to power, heat or the chip. "
       "To see what led to the resets:",
       kernel_log_command({device.identity.driver, device.identity.bus_id}),
       {name}});
}

void summarise_failures(const Facts& facts, Findings& findings) {
  std::map<std::string, std::pair<int64_t, double>> groups;  // Count and latest time.
  for (const ShownEvent& event : facts.events) {
    if (event.kind == EventKind::kHealthUnknown) continue;  // A lost reading is no failure.
    auto& [count, latest] = groups[fmt::format("{} {}", event_subject(event), name_of(event.kind))];
    count += event.count;
    latest = std::max(latest, event.last_seconds());
  }
  for (const auto& [what, group] : groups) {
    findings.add(
        {"recent_failures",
         Severity::kInfo,
         "Failures were logged in the last day",
         {fmt::format("{}: {}, the latest at {}", what, group.first, format_local_time(group.second))},
         facts.from_daemon ? "To see them:" : "The daemon keeps their history. To see the kernel's:",
         facts.from_daemon ? facts.npudctl("events --since 24h") : kernel_log_command({})});
  }
}

}  // namespace

void check_events(const Facts& facts, Findings& findings) {
  for (const ShownDevice& device : facts.status.devices) check_resets(device, facts, findings);
  summarise_failures(facts, findings);
}

}  // namespace npud::doctor
