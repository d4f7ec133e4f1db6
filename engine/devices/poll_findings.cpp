#include "engine/devices/poll_findings.h"

#include <fmt/core.h>

#include <algorithm>

#include "core/base/text.h"

namespace npud {
namespace {

struct ErrorCount {
  Figures Measurements::* figures;
  const char* label;
  EventKind kind;
  const char* name;
};

constexpr auto kUncorrectableCounts = std::to_array<ErrorCount>({
    {&Measurements::ecc_errors, "uncorrectable", EventKind::kMemoryError, "uncorrectable memory errors"},
    {&Measurements::pcie_errors, "nonfatal", EventKind::kPcieError, "non-fatal uncorrectable PCIe errors"},
    {&Measurements::pcie_errors, "fatal", EventKind::kPcieError, "fatal PCIe errors"},
});

Event finding(const DeviceReading& device, EventKind kind, std::string_view message, Details details = {}) {
  return {.timestamp_seconds = unix_seconds_now(),
          .vendor = device.identity.vendor,
          .kind = kind,
          .device = device.name,
          .message = printable(message, 500),
          .details = std::move(details)};
}

void add_conditions(const DeviceReading& device, std::vector<Event>& conditions) {
  const Health& health = device.health;
  if (!device.present) {
    conditions.push_back(finding(device, EventKind::kDeviceLost, "gone from " + device.identity.bus_id));
  } else if (health.is_fault()) {
    const bool failed = health.state == HealthState::kFailed;
    conditions.push_back(finding(device, failed ? EventKind::kDeviceFailure : EventKind::kDeviceDegraded,
                                 device.health_is_remembered ? "" : health.reason));
  }
  for (const auto& [reason, throttled] : device.values.throttled) {
    if (throttled > 0) {
      conditions.push_back(
          finding(device, EventKind::kThrottle, "its clock is held down", {{"reason", reason}}));
    }
  }
}

void add_rises(const DeviceReading& device, std::map<std::string, Figures>& counts,
               std::vector<Event>& incidents) {
  for (const ErrorCount& count : kUncorrectableCounts) {
    const Figures& figures = device.values.*count.figures;
    const auto now = figures.find(count.label);
    if (now == figures.end()) continue;
    double& known = counts[device.name].try_emplace(count.label, now->second).first->second;
    if (now->second > known) {
      incidents.push_back(finding(
          device, count.kind, fmt::format("{} rose from {:.0f} to {:.0f}", count.name, known, now->second),
          {{"severity", count.label}}));
    }
    known = now->second;
  }
}

// A tool that fails silences all its chips at once, which is one event of their vendor.
void add_silences(const std::vector<const DeviceReading*>& silent, std::vector<Event>& conditions) {
  std::map<std::pair<std::string, std::string>, std::vector<const DeviceReading*>> by_cause;
  for (const DeviceReading* device : silent)
    by_cause[{device->identity.vendor, device->health.reason}].push_back(device);
  std::set<std::string> vendors;
  for (const auto& [cause, devices] : by_cause) {
    Event event = finding(*devices.front(), EventKind::kHealthUnknown, cause.second);
    if (devices.size() > 1) {
      if (!vendors.insert(event.vendor).second) continue;
      event.device.clear();
      event.message = fmt::format("no reading of {} devices: {}", devices.size(), event.message);
    }
    conditions.push_back(std::move(event));
  }
}

bool cannot_tell(const DeviceSurvey& survey, const Event& event) {
  return std::ranges::any_of(survey.devices, [&](const DeviceReading& device) {
    if (event.device.empty() ? device.identity.vendor != event.vendor : device.name != event.device)
      return false;
    return std::ranges::count(survey.unwatched, device.name) > 0 ||
           (event.kind == EventKind::kThrottle && device.present && device.values.throttled.empty());
  });
}

}  // namespace

PollFindings findings_of(const DeviceSurvey& survey, std::map<std::string, Figures>& error_counts) {
  PollFindings findings{.cannot_tell = [&survey](const Event& event) { return cannot_tell(survey, event); }};
  std::vector<const DeviceReading*> silent;
  for (const DeviceReading& device : survey.devices) {
    add_rises(device, error_counts, findings.incidents);
    const bool is_unknown = device.health.state == HealthState::kUnknown;
    if (is_unknown && std::ranges::count(survey.unwatched, device.name) == 0) silent.push_back(&device);
    add_conditions(device, findings.conditions);
  }
  add_silences(silent, findings.conditions);
  return findings;
}

}  // namespace npud
