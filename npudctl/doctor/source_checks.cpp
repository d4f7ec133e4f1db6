#include <fmt/core.h>

#include "core/base/shell.h"
#include "core/base/text.h"
#include "npudctl/doctor/checks.h"

// Whether npud can read what it needs: tools, debugfs, drivers' files and logs.
namespace npud::doctor {
namespace {

// Where npud runs with the caller's rights, more of them are a `sudo` away.
std::string privilege_command(const Facts& facts) {
  return facts.from_daemon ? "systemctl show npud -p User -p AmbientCapabilities"
                           : "sudo " + facts.npudctl("doctor");
}

std::string configured_tool(const Facts& facts, const CollectorSpec& spec) {
  return facts.config.value(json::json_pointer("/collectors") / spec.name / "tool", "");
}

// The name under which the text speaks of the vendor's tool; empty if it does not.
std::string tool_named_in(const std::string& text, const Facts& facts, const CollectorSpec& spec) {
  std::string configured = configured_tool(facts, spec);
  if (!configured.empty() && contains(text, configured)) return configured;
  for (const std::string& name : spec.doctor.tool.names) {
    if (contains(text, name)) return name;
  }
  return "";
}

// `trouble` is a finding's id.
Finding tool_finding(const std::string& trouble, const std::string& evidence, const Facts& facts,
                     const CollectorSpec& spec) {
  const ToolAdvice& tool = spec.doctor.tool;
  std::string program = tool_named_in(evidence, facts, spec);
  if (program.empty()) program = tool.names.front();
  const std::string name(base_name(program));
  const std::string query(trim(shell_word(program) + " " + tool.arguments));
  if (trouble == "tool_missing") {
    return {"tool_missing",
            Severity::kWarning,
            name + " is not where npud looks for it",
            {evidence},
            fmt::format("It comes with {}. If this finds it, set collectors.{}.tool to its path:",
                        tool.origin, spec.name),
            "sudo find /usr /opt -name " + shell_word(name)};
  }
  if (trouble == "tool_namespace") {
    return {"tool_namespace",
            Severity::kError,
            name + " is not run outside the host's mount namespace",
            {evidence},
            "Remove each setting that gives npud a mount namespace, and restart it. A container must be "
            "privileged, run as root and have no user namespace. To find such settings:",
            "systemctl cat npud | grep -E '^(# "
            "/|Private|Protect|Proc|Root|Mount|Bind|Temporary|Dynamic|[A-Za-z]*Paths)'"};
  }
  if (trouble == "tool_refused") {
    return {"tool_refused",
            Severity::kWarning,
            name + " lacks the rights that it needs",
            {evidence},
            tool.access + " It must also be allowed to run the tool. To see their owners:",
            fmt::format("ls -lL {} \"$(command -v {})\"", tool.nodes, shell_word(program))};
  }
  if (trouble == "tool_hanging") {
    return {
        "tool_hanging",
        Severity::kWarning,
        name + " does not answer in time",
        {evidence},
        fmt::format("If it is only slow, raise collectors.{}.timeout. If it never ends, a card or the driver "
                    "is stuck and needs a reset or a reboot. To tell:",
                    spec.name),
        "time timeout -k 5 60 " + query};
  }
  return {"tool_failing",
          Severity::kWarning,
          name + " fails, or prints what npud cannot read",
          {evidence},
          "The tool and the driver must be of one release. If it works by hand, report this with `npudctl "
          "bundle`.",
          query};
}

std::string tool_trouble_of(const json& collector, const ToolAdvice& tool) {
  const std::string reason = collector.value("error_reason", "");
  const auto was_printed = [&](const std::string& words) {
    return contains(collector.value("error", ""), words);
  };
  if (was_printed(std::string(kKeptFromRunning))) return "tool_namespace";
  if (reason == "not_found") return "tool_missing";
  if (reason == "timeout") return "tool_hanging";
  const bool refused = reason == "permission" || was_printed("ermission denied") ||
                       std::ranges::any_of(tool.refusals, was_printed);
  return refused ? "tool_refused" : "tool_failing";
}

void add_limit(const std::string& evidence, const Facts& facts, Findings& findings) {
  findings.add({"view_limited",
                Severity::kInfo,
                "Some things could not be checked",
                {evidence},
                facts.from_daemon
                    ? "npud needs CAP_DAC_READ_SEARCH, CAP_SYS_PTRACE and CAP_SYSLOG. To see what it has:"
                    : "Root sees more:",
                privilege_command(facts)});
}

void check_collector(const json& collector, const Facts& facts, Findings& findings) {
  const std::string name = collector.value("name", "");
  const std::string error = collector.value("error", "");
  const CollectorSpec& spec = spec_named(name);
  if (collector.value("state", "") == "paused") {
    findings.add({"collector_paused",
                  Severity::kWarning,
                  "Collector " + name + " is paused",
                  {"it is not polled, so its readings expire"},
                  "Resume it:",
                  "sudo " + facts.npudctl("resume " + shell_word(name))});
    return;
  }
  if (collector.value("state", "") == "starting" && spec.make && !spec.looks_in.empty()) {
    findings.add({"collector_starting",
                  Severity::kError,
                  "npud has not yet read its devices",
                  {"collector " + name + " has not finished its first poll"},
                  "Ask again in a moment:",
                  facts.npudctl("doctor")});
  }
  if (error.empty()) return;
  if (name == "web_config") {
    findings.add({"web_config_not_applied",
                  Severity::kWarning,
                  "npud serves with older TLS settings or passwords than its files have",
                  {error},
                  "Correct the web configuration or its certificates, which the next start needs too. Then:",
                  "sudo " + facts.npudctl("reload")});
    return;
  }
  const bool refused = collector.value("error_reason", "") == "permission";
  if (!spec.doctor.tool.names.empty() && !tool_named_in(error, facts, spec).empty()) {
    Finding finding = tool_finding(tool_trouble_of(collector, spec.doctor.tool), error, facts, spec);
    finding.severity = Severity::kError;
    findings.add(std::move(finding));
  } else if (refused && !facts.from_daemon && spec.drivers.empty()) {
    add_limit(error, facts, findings);
  } else {
    findings.add(
        {"collector_failing",
         spec.drivers.empty() ? Severity::kWarning : Severity::kError,
         fmt::format("Collector {} is {}", name, collector.value("state", "")),
         {error},
         refused ? "npud lacks a right. To see more:" : "The kernel may say what is wrong with that source:",
         refused ? privilege_command(facts) : kernel_log_command(spec.drivers)});
  }
}

std::optional<Finding> finding_for_gap(const json& gap, const json& device, const Facts& facts) {
  const std::string id = gap.value("finding", "");
  const std::string reason = gap.value("reason", "");
  const std::string evidence = fmt::format("no {}: {}", gap.value("figure", ""), reason);
  const CollectorSpec& spec = spec_of_device(device);
  if (id.starts_with("tool_") && !spec.doctor.tool.names.empty())
    return tool_finding(id, reason, facts, spec);
  if (id == "readings_missing") {
    return Finding{"readings_missing",
                   Severity::kWarning,
                   "Some of an NPU's figures could not be checked",
                   {evidence},
                   "To get them, " + gap.value("fix", "look in the kernel log for trouble with the driver") +
                       ". To see what is missing where:",
                   facts.npudctl("status")};
  }
  if (id == "debugfs_unmounted") {
    return Finding{"debugfs_unmounted",
                   Severity::kWarning,
                   "debugfs is not mounted",
                   {evidence},
                   "Mount it. A container needs /sys/kernel/debug passed in from the host.",
                   "sudo mount -t debugfs none /sys/kernel/debug"};
  }
  if (id == "debugfs_unreadable") {
    return Finding{"debugfs_unreadable",
                   Severity::kWarning,
                   "debugfs cannot be read",
                   {evidence},
                   "That takes root or CAP_DAC_READ_SEARCH, which the npud service has.",
                   facts.from_daemon ? "sudo systemctl restart npud && " + privilege_command(facts)
                                     : privilege_command(facts)};
  }
  if (id == "driver_too_old") {
    const std::string driver(trim(device.value("driver", "") + " " + device.value("driver_version", "")));
    return Finding{"driver_too_old",
                   Severity::kWarning,
                   "The driver is too old to report load",
                   {evidence, driver.empty() ? "" : "driver: " + driver},
                   "To get it, " + gap.value("fix", "use a newer driver") + ". To see what is installed:",
                   "uname -r; /sbin/modinfo " + shell_word(lower_case(device.value("driver", "")))};
  }
  return std::nullopt;
}

}  // namespace

void check_sources(const Facts& facts, Findings& findings) {
  for (const char* key : {"collectors", "tasks"}) {
    for (const json& collector : list_at(facts.status, key)) check_collector(collector, facts, findings);
  }
  for (const json& device : list_at(facts.status, "devices")) {
    for (const json& gap : list_at(device, "gaps")) {
      auto finding = finding_for_gap(gap, device, facts);
      if (!finding) continue;
      finding->devices = {device.value("name", "")};
      findings.add(std::move(*finding));
    }
  }
  for (const std::string& reason : facts.unanswered) add_limit(reason, facts, findings);
  if (const int count = facts.status.value("unreadable_processes", 0))
    add_limit(fmt::format("processes that could not be checked for open devices: {}", count), facts,
              findings);
}

}  // namespace npud::doctor
