#include <fmt/core.h>

#include "core/base/shell.h"
#include "core/base/text.h"
#include "npudctl/doctor/checks.h"

// Whether all the hardware is there, and has a driver.
namespace npud::doctor {
namespace {

void add_unbound(const std::string& evidence, const std::string& module, const CollectorSpec& spec,
                 Findings& findings) {
  const std::string log = kernel_log_command(module.empty() ? spec.drivers : std::vector{module});
  findings.add({"driver_missing",
                Severity::kError,
                "An NPU has no driver",
                {evidence},
                module.empty()
                    ? "Install the vendor's driver for the running kernel, and reboot. If it is installed, "
                      "the kernel says why it gave up:"
                    : "Load the driver, which after a kernel update may need installing again. If it is "
                      "loaded, the kernel says why it gave up:",
                module.empty() ? log : "sudo modprobe " + shell_word(module) + "; " + log});
}

bool collector_has_error(const Facts& facts, const std::string& name) {
  return std::ranges::any_of(list_at(facts.status, "collectors"), [&](const json& collector) {
    return collector.value("name", "") == name &&
           (collector.contains("error") || collector.value("state", "") == "paused");
  });
}

void check_vendor(const json& vendor, const Facts& facts, Findings& findings) {
  const std::string name = vendor.value("name", "");
  const CollectorSpec& spec = spec_named(name);
  const int expected = vendor.value("devices_expected", 0);
  const int present = vendor.value("devices_present", 0);
  Finding missing{"devices_missing", Severity::kError,
                  fmt::format("{} of {} expected {} devices are present", present, expected, name)};
  std::vector<std::string> log_words = spec.drivers;
  int unbound = 0;
  for (const json& card : list_at(vendor, "missing")) {
    const std::string line =
        fmt::format("{} is on the PCI bus, but {}", card.value("bus_id", ""), card.value("reason", ""));
    missing.evidence.push_back(line);
    log_words.push_back(card.value("bus_id", ""));
    if (!card.value("reason", "").starts_with("no driver")) continue;
    add_unbound(name + " card " + line, spec.doctor.module, spec, findings);
    ++unbound;
  }
  for (const json& device : list_at(facts.status, "devices")) {
    if (device.value("vendor", "") != name || device.value("present", true)) continue;
    missing.devices.push_back(device.value("name", ""));
    missing.evidence.push_back(
        fmt::format("{} ({}) was there, and is gone", device.value("name", ""), device.value("bus_id", "")));
    log_words.push_back(device.value("bus_id", ""));
  }
  // A collector that does not work cannot count, and has a finding of its own.
  if (present + unbound >= expected || (missing.evidence.empty() && collector_has_error(facts, name))) return;
  const std::string key = "collectors." + name + ".expected_devices";
  const bool configured =
      facts.config.contains(json::json_pointer("/collectors") / name / "expected_devices");
  missing.evidence.push_back(configured ? fmt::format("{} is {}", key, expected)
                                        : fmt::format("{} were seen on the bus, or since boot", expected));
  missing.advice =
      "A card that fell off the bus usually needs a power cycle; then check its seat and power cables. " +
      (configured ? "If fewer are right, change " + key + ". " : "") + "The kernel may say what happened:";
  missing.fix = kernel_log_command(log_words);
  findings.add(std::move(missing));
}

void check_for_nothing(const Facts& facts, Findings& findings) {
  if (!list_at(facts.status, "devices").empty() || !list_at(facts.status, "vendors").empty() ||
      !facts.unbound.empty())
    return;
  Finding nothing{"no_npu_found",
                  Severity::kInfo,
                  "No NPU was found",
                  {},
                  "A container needs the host's /sys and /dev. On a board, the device tree must enable the "
                  "NPU. To search by hand:",
                  "lspci -nn -d ::1200; ls /sys/bus/platform/devices | grep -i npu"};
  for (const json& collector : list_at(facts.status, "collectors")) {
    const auto places = collector.value("looks_in", std::vector<std::string>());
    // One that cannot tell has a finding of its own.
    const bool cannot_tell = collector.contains("error") || collector.value("state", "") == "starting";
    if (cannot_tell && !spec_named(collector.value("name", "")).drivers.empty()) return;
    const bool disabled = collector.value("state", "") == "disabled";
    if (!places.empty())
      nothing.evidence.push_back(collector.value("name", "") +
                                 (disabled ? " is disabled" : " looked in " + join(places, ", ")));
  }
  if (!nothing.evidence.empty()) findings.add(std::move(nothing));
}

}  // namespace

std::string kernel_log_command(std::vector<std::string> words) {
  std::string patterns;
  std::ranges::sort(words);
  words.erase(std::ranges::unique(words).begin(), words.end());
  for (const std::string& word : words) patterns += word.empty() ? "" : " -e " + shell_word(word);
  return "sudo dmesg -T" + (patterns.empty() ? "" : " | grep -iF" + patterns) + " | tail -n 30";
}

void check_presence(const Facts& facts, Findings& findings) {
  for (const json& vendor : list_at(facts.status, "vendors")) check_vendor(vendor, facts, findings);
  for (const UnboundDevice& device : facts.unbound) {
    add_unbound(fmt::format("no driver is bound to {} ({})", device.bus_id, device.model), device.module,
                spec_named(""), findings);
  }
  check_for_nothing(facts, findings);
}

}  // namespace npud::doctor
