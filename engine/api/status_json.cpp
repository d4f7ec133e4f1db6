#include "engine/api/status_json.h"

#include <cmath>
#include <nlohmann/json.hpp>

#include "core/base/text.h"
#include "core/base/time.h"
#include "core/base/version.h"

namespace npud {
namespace {

using nlohmann::json;

// Bytes and hertz read better, and decode into integer types, without a ".0".
json number_json(double value) {
  const bool whole = std::abs(value) < 9e15 && value == std::floor(value);
  return whole ? json(static_cast<int64_t>(value)) : json(value);
}

void put(json& object, std::string_view key, const Figure& value) {
  if (value && std::isfinite(*value)) object[std::string(key)] = number_json(*value);
}

void put(json& object, std::string_view key, const std::string& text) {
  if (!text.empty()) object[std::string(key)] = printable(text);
}

json device_json(const DeviceReading& device) {
  json result{{"name", printable(device.name)},
              {"present", device.present},
              {"health", name_of(device.health.state)},
              {"gaps", json::array()},
              {"notes", json::array()}};
  put(result, "health_reason", device.health.reason);
  for (const auto& field : kIdentityFields) put(result, field.key, device.identity.*field.member);
  for (const auto& field : kPlainFields) put(result, field.key, device.values.*field.member);
  for (const auto& field : kLabelledFields) {
    for (const auto& [label, value] : device.values.*field.member) {
      put(result[std::string(field.key)], printable(label), value);
    }
  }
  for (const std::string& alias : device.aliases) result["aliases"].push_back(printable(alias));
  if (device.core_count > 0) result["cores"] = device.core_count;
  if (device.values.utilization_ratio) result["quality"] = name_of(device.quality);
  for (const Gap& gap : device.gaps) {
    json entry{{"figure", gap.figure}, {"needs_privilege", gap.needs_privilege}};
    put(entry, "reason", gap.reason);
    put(entry, "fix", gap.fix);
    put(entry, "finding", gap.finding);
    result["gaps"].push_back(std::move(entry));
  }
  for (const std::string& note : device.notes) result["notes"].push_back(printable(note));
  return result;
}

json devfreq_json(const DevfreqReading& node) {
  json result{{"name", printable(node.name)}, {"kind", node.kind}};
  put(result, "governor", node.governor);
  put(result, "frequency_hertz", node.frequency_hertz);
  put(result, "min_frequency_hertz", node.min_frequency_hertz);
  put(result, "max_frequency_hertz", node.max_frequency_hertz);
  put(result, "load_ratio", node.load_ratio);
  return result;
}

json process_json(const DeviceUser& process, const Viewer& viewer) {
  json result{{"pid", process.pid}};
  put(result, "device", process.device);
  put(result, "command", process.command);
  put(result, "user", process.user);
  put(result, "unit", process.workload.unit);
  put(result, "container_id", process.workload.container_id);
  put(result, "pod_uid", process.workload.pod_uid);
  put(result, "slurm_job", process.workload.slurm_job);
  put(result, "memory_bytes", process.memory_bytes);
  result["debug"] = !process.debug_switches.empty();
  for (const auto& entry : process.debug_switches) {
    if (viewer.may_see(process.uid)) result["debug_switches"].push_back(printable(entry.second));
  }
  for (const JobProblem& problem : process.problems) {
    if (!viewer.may_see(process.uid)) break;
    result["problems"].push_back(
        {{"id", problem.id}, {"message", printable(problem.message)}, {"fix", printable(problem.fix)}});
  }
  return result;
}

json vendor_json(const VendorCount& count) {
  json missing = json::array();
  for (const auto& [bus_id, reason] : count.missing)
    missing.push_back({{"bus_id", bus_id}, {"reason", reason}});
  return {{"name", printable(count.vendor)},
          {"devices_expected", count.expected},
          {"devices_present", count.present},
          {"missing", missing}};
}

// A vendor's log folder matters only for a job on that vendor's devices.
bool concerns_its_job(const UnreadOutput& output, const Snapshot& snapshot) {
  if (output.vendor.empty()) return true;
  return std::ranges::any_of(snapshot.processes, [&](const DeviceUser& user) {
    return user.pid == output.pid && std::ranges::any_of(snapshot.devices, [&](const DeviceReading& device) {
             return device.identity.vendor == output.vendor &&
                    (user.device.empty() || user.device == device.name);
           });
  });
}

json unread_json(const Snapshot& snapshot, const Viewer& viewer) {
  json list = json::array();
  for (const UnreadOutput& output : snapshot.unread_outputs) {
    if (!concerns_its_job(output, snapshot)) continue;
    json& entry = list.emplace_back(
        json{{"pid", output.pid}, {"command", printable(output.command)}, {"reason", output.reason}});
    if (output.denied_path.empty()) continue;
    entry["denied"] = true;
    if (viewer.may_see(output.owner)) entry["path"] = printable(output.denied_path, 4096);
  }
  return list;
}

std::string_view state_of(const CollectorStatus& collector) {
  if (!collector.enabled) return "disabled";
  if (collector.paused) return "paused";
  if (collector.stuck) return "stuck";
  if (collector.error) return "failing";
  if (!collector.polled) return "starting";
  return collector.active ? "ok" : "idle";
}

template <typename Item, typename Convert>
json array_of(const std::vector<Item>& items, Convert convert) {
  json result = json::array();
  for (const Item& item : items) result.push_back(convert(item));
  return result;
}

}  // namespace

json collector_json(const CollectorStatus& collector) {
  json result{{"name", collector.name}, {"state", state_of(collector)}, {"looks_in", collector.looks_in}};
  if (collector.enabled && collector.error) {
    put(result, "error", collector.error->message);
    result["error_reason"] = kErrorKindNames.at(static_cast<size_t>(collector.error->kind));
  }
  put(result, "note", collector.note);
  put(result, "duration_seconds", collector.duration_seconds);
  put(result, "last_success_timestamp_seconds", collector.last_success_timestamp_seconds);
  return result;
}

json status_json(const Snapshot& snapshot, const Viewer& viewer) {
  return {{"version", version()},
          {"host", printable(snapshot.host_name)},
          {"rootfs", printable(snapshot.rootfs)},
          {"timestamp_seconds", unix_seconds_now()},
          {"devices", array_of(snapshot.devices, device_json)},
          {"vendors", array_of(snapshot.vendors, vendor_json)},
          {"processes", array_of(snapshot.processes,
                                 [&](const DeviceUser& process) { return process_json(process, viewer); })},
          {"unreadable_processes", snapshot.unreadable_processes},
          {"logs", {{"followed", snapshot.followed_logs}, {"unread_outputs", unread_json(snapshot, viewer)}}},
          {"tasks", array_of(snapshot.tasks, collector_json)},
          {"devfreq", array_of(snapshot.devfreq, devfreq_json)},
          {"collectors", array_of(snapshot.collectors, collector_json)}};
}

std::string json_text(const json& document) {
  return document.dump(2, ' ', false, json::error_handler_t::replace) + "\n";
}

}  // namespace npud
