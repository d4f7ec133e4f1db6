#include "npudctl/terminal/status_view.h"

#include <fmt/core.h>

#include <algorithm>
#include <nlohmann/json.hpp>
#include <set>

#include "core/base/text.h"
#include "core/model/doctor_rules.h"
#include "npudctl/terminal/device_table.h"
#include "npudctl/terminal/event_view.h"
#include "npudctl/terminal/process_table.h"
#include "npudctl/terminal/units.h"

namespace npud {
namespace {

using nlohmann::json;

std::string paragraph(std::string_view text, const Terminal& terminal, Style style = Style::kPlain) {
  std::string result;
  const std::string wrapped = wrap(text, terminal.columns);
  for (const std::string_view line : split_lines(wrapped)) result += terminal.paint(line, style) + "\n";
  return result;
}

std::string heading(const json& status, const Terminal& terminal) {
  std::string text = fmt::format(
      "{}  {}  npud {}\n", terminal.paint(clip(printable(status.value("host", "")), 44), Style::kBold),
      format_local_time(status.value("timestamp_seconds", 0.0)), printable(status.value("version", "")));
  std::vector<std::string> drivers;
  for (const json& device : status.at("devices")) {
    const std::string driver(trim(device.value("driver", "") + " " + device.value("driver_version", "")));
    if (!driver.empty() && std::ranges::count(drivers, driver) == 0) drivers.push_back(driver);
  }
  if (!drivers.empty()) {
    text += paragraph((drivers.size() == 1 ? "Driver: " : "Drivers: ") + join(drivers, ", "), terminal);
  }
  if (const std::string root = status.value("rootfs", "/"); root != "/") {
    text += paragraph("Reading from: " + root, terminal);
  }
  return text;
}

bool finds_devices(const json& collector) {
  return !collector.value("looks_in", json::array()).empty() && collector.at("name") != "kernel";
}

bool is_failing_source(const json& collector) {
  return finds_devices(collector) && collector.contains("error") && collector.at("state") != "paused";
}

Cell failure_remark(const json& collector) {
  return {fmt::format("Collector {} is {}: {}", collector.value("name", ""), collector.value("state", ""),
                      collector.value("error", "")),
          Style::kBad};
}

std::string paragraphs(const std::vector<Cell>& lines, const Terminal& terminal) {
  std::string text;
  for (const Cell& line : lines) text += paragraph(line.text, terminal, line.style);
  return text;
}

std::string where_npud_looked(const json& status, const Terminal& terminal) {
  std::vector<std::string> starting;
  for (const json& collector : status.at("collectors")) {
    if (finds_devices(collector) && collector.at("state") == "starting")
      starting.push_back(collector.at("name"));
  }
  if (!starting.empty()) {
    return paragraph(fmt::format("No NPU yet: npud is still waiting for collector{} {}.",
                                 starting.size() == 1 ? "" : "s", join(starting, ", ")),
                     terminal);
  }
  std::string text = "No NPU was found. npud looked in:\n";
  for (const json& collector : status.at("collectors")) {
    const auto places = collector.value("looks_in", std::vector<std::string>());
    if (places.empty()) continue;
    const bool disabled = collector.at("state") == "disabled";
    text += wrap(collector.value("name", "") + ": " +
                     (disabled ? "nowhere; it is disabled in the configuration" : join(places, ", ")),
                 terminal.columns, 2);
  }
  return text;
}

// Sixteen chips with one remark take one line, not sixteen.
class Remarks {
 public:
  void add(const std::string& device, const std::string& text, Style style) {
    auto same = std::ranges::find(remarks_, text, &Remark::text);
    if (same == remarks_.end()) same = remarks_.insert(remarks_.end(), {text, style});
    same->devices.push_back(device);
  }

  void append_to(std::vector<Cell>& lines) const {
    for (const Remark& remark : remarks_) {
      lines.push_back({join(remark.devices, ", ") + ": " + remark.text, remark.style});
    }
  }

 private:
  struct Remark {
    std::string text;
    Style style;
    std::vector<std::string> devices;
  };

  std::vector<Remark> remarks_;
};

void remark_on_clock(const json& device, const std::string& name, Remarks& remarks) {
  const json throttled = device.value("throttled", json::object());
  for (const auto& [reason, in_force] : throttled.items()) {
    if (in_force != 0) remarks.add(name, "throttled (" + reason + ")", Style::kWarning);
  }
  const Figure limit = figure_at(device, "frequency_limit_hertz");
  const Figure highest = figure_at(device, "frequency_max_hertz");
  if (limit && limit < highest) {
    remarks.add(name,
                fmt::format("clock capped at {} of {}", format_rounded(limit, "", 1e6),
                            format_rounded(highest, " MHz", 1e6)),
                Style::kWarning);
  }
}

void add_device_remarks(const json& devices, std::vector<Cell>& lines) {
  Remarks remarks;
  for (const json& device : devices) {
    const std::string name = device.at("name");
    const std::string health = device.at("health");
    if (health != "ok" && device.contains("health_reason")) {
      // Card numbers can differ by user, and this is what someone must find in a server.
      const std::string bus_id = device.value("bus_id", "");
      const bool is_located = health != "unknown" && contains(bus_id, ":");
      remarks.add(is_located ? name + " (" + bus_id + ")" : name,
                  health + ": " + device.value("health_reason", ""), health_style(health));
    }
    remark_on_clock(device, name, remarks);
    for (const json& gap : device.at("gaps")) {
      const std::string fix = gap.contains("fix") ? ". To get it: " + gap.value("fix", "") : "";
      remarks.add(name, fmt::format("no {}: {}{}", gap.value("figure", ""), gap.value("reason", ""), fix),
                  Style::kPlain);
    }
    const json sensors = device.value("temperature_celsius", json::object());
    if (sensors.contains("soc") && !sensors.contains("npu")) {
      remarks.add(name, "the temperature is the SoC's; the NPU has no sensor of its own", Style::kDim);
    }
    for (const json& note : device.at("notes")) remarks.add(name, note, Style::kDim);
  }
  remarks.append_to(lines);
}

void add_vendor_remarks(const json& status, std::vector<Cell>& lines) {
  for (const json& vendor : status.value("vendors", json::array())) {
    const std::string name = vendor.at("name");
    const int present = vendor.at("devices_present");
    const int expected = vendor.at("devices_expected");
    if (present < expected) {
      lines.push_back(
          {fmt::format("{}: {} of {} expected devices are present", name, present, expected), Style::kBad});
    }
    for (const json& card : vendor.at("missing")) {
      lines.push_back({fmt::format("{}: {} is on the PCI bus, but {}", name, card.value("bus_id", ""),
                                   card.value("reason", "")),
                       Style::kBad});
    }
  }
  if (const int unreadable = status.value("unreadable_processes", 0)) {
    lines.push_back(
        {fmt::format("{} processes could not be checked for open devices; that takes root or CAP_SYS_PTRACE.",
                     unreadable),
         Style::kDim});
  }
}

void add_collector_remarks(const json& collectors, std::vector<Cell>& lines) {
  for (const json& collector : collectors) {
    const std::string name = collector.at("name");
    const std::string state = collector.at("state");
    if (collector.contains("note")) lines.push_back({collector.value("note", ""), Style::kWarning});
    if (state == "paused") {
      lines.push_back(
          {fmt::format("Collector {0} is paused: `npudctl resume {0}` restarts it.", name), Style::kWarning});
    } else if (collector.contains("error") && !is_failing_source(collector)) {
      lines.push_back(failure_remark(collector));
    }
  }
}

void add_log_remarks(const json& status, std::vector<Cell>& lines) {
  Remarks remarks;
  std::set<int> marked;
  for (const json& process : status.value("processes", json::array())) {
    if (!process.value("debug", false) || !marked.insert(process.value("pid", 0)).second) continue;
    const std::string names = join(process.value("debug_switches", std::vector<std::string>()), ", ");
    remarks.add(fmt::format("{}[{}]*", process.value("command", ""), process.value("pid", 0)),
                "slowed by a debug switch" + (names.empty() ? "" : ": " + names), Style::kWarning);
  }
  for (const json& output : status.value("/logs/unread_outputs"_json_pointer, json::array())) {
    std::string text = "errors cannot be read, as " + output.value("reason", "");
    if (output.contains("path")) text += " " + output.value("path", "");
    const bool is_denied = output.value("denied", false);
    if (is_denied) text += "; give the user npud an ACL on it, or log to a local disk";
    remarks.add(fmt::format("{}[{}]", output.value("command", ""), output.value("pid", 0)), text,
                is_denied ? Style::kWarning : Style::kDim);
  }
  remarks.append_to(lines);
  add_collector_remarks(status.value("tasks", json::array()), lines);
}

bool privilege_would_help(const json& status) {
  if (status.value("unreadable_processes", 0) > 0) return true;
  for (const json& device : status.at("devices")) {
    for (const json& gap : device.at("gaps")) {
      if (gap.value("needs_privilege", false)) return true;
    }
  }
  return std::ranges::any_of(status.at("collectors"), [](const json& collector) {
    return collector.value("error_reason", "") == "permission" &&
           !contains(collector.value("error", ""), kKeptFromRunning);
  });
}

}  // namespace

std::vector<Cell> device_remarks(const json& device) {
  std::vector<Cell> lines;
  add_device_remarks(json::array({device}), lines);
  return lines;
}

std::vector<Cell> source_failures(const json& status) {
  std::vector<Cell> lines;
  for (const json& collector : status.at("collectors")) {
    if (is_failing_source(collector)) lines.push_back(failure_remark(collector));
  }
  return lines;
}

std::vector<Cell> status_remarks(const json& status) {
  std::vector<Cell> lines = source_failures(status);
  add_device_remarks(status.at("devices"), lines);
  add_vendor_remarks(status, lines);
  add_collector_remarks(status.at("collectors"), lines);
  add_log_remarks(status, lines);
  return lines;
}

std::string render_no_devices(const json& status, const Terminal& terminal) {
  if (!source_failures(status).empty())
    return paragraph("So npud cannot tell which NPUs are here.", terminal);
  return status.value("vendors", json::array()).empty() ? where_npud_looked(status, terminal)
                                                        : "No NPU answers.\n";
}

std::string render_status(const json& status, const Terminal& terminal, bool caller_is_root) {
  const json& devices = status.at("devices");
  std::string text = heading(status, terminal) + "\n";
  const std::vector<Cell> failures = source_failures(status);
  if (!failures.empty()) text += paragraphs(failures, terminal) + "\n";
  text += devices.empty() ? render_no_devices(status, terminal) : render_device_table(devices, terminal);
  if (const json processes = status.value("processes", json::array()); !processes.empty()) {
    text += "\n" + render_process_table(processes, terminal);
  }

  if (const json events = status.value("events", json::array()); !events.empty()) {
    text += "\n" + render_event_table(events, terminal);
  }

  const std::vector<Cell> lines = status_remarks(status);
  std::string remarks = paragraphs({lines.begin() + std::ssize(failures), lines.end()}, terminal);
  if (status.value("source", "") == "local") {
    remarks +=
        paragraph("No daemon is running for this, so npudctl polled once by itself.", terminal, Style::kDim);
    if (!caller_is_root && privilege_would_help(status))
      remarks += "`sudo npudctl status` would show more.\n";
  }
  return remarks.empty() ? text : text + "\n" + remarks;
}

}  // namespace npud
