#include "daemon/web/page/health_reason.h"

#include <algorithm>

#include "core/base/text.h"

namespace npud {
namespace {

// Empty if no collector is in trouble.
std::string collector_trouble(const DeviceReading& device, const std::vector<CollectorStatus>& collectors) {
  const auto is_its_own = [&](const CollectorStatus& collector) {
    return collector.active && collector.name == device.identity.vendor;
  };
  const bool has_its_own = std::ranges::any_of(collectors, is_its_own);
  for (const CollectorStatus& collector : collectors) {
    if (has_its_own ? !is_its_own(collector) : !collector.active) continue;
    // It is not known which generic collector reads a device, so none is named as the cause.
    const std::string subject = (has_its_own ? ": the " : ", and the ") + collector.name + " collector is ";
    if (collector.paused) return subject + "paused";
    if (collector.stuck) return subject + "stuck";
    if (collector.error) return subject + "failing";
  }
  return "";
}

bool is_fault_code(std::string_view word) {
  if (word.starts_with("0x")) word.remove_prefix(2);
  return word.size() == 8 && word.find_first_not_of("0123456789ABCDEF") == std::string_view::npos;
}

// npud's own words, and of what a tool added only its codes.
std::string fault_sentence(const DeviceReading& device) {
  const std::string_view reason = device.health.reason;
  const size_t end = std::min(reason.find("; "), reason.size());
  std::string text(reason.substr(0, end));
  if (text.empty()) return "Its driver or the vendor's tool reports a fault.";
  const bool starts_with_a_tool = contains(text.substr(0, text.find(' ')), "-");
  if (!starts_with_a_tool) text[0] = static_cast<char>(std::toupper(text[0]));
  const std::string_view quoted = reason.substr(end, reason.find(kNoReadingSince) - end);
  std::vector<std::string> codes;
  for (const std::string_view word : split_words(quoted, " ,;:()")) {
    if (is_fault_code(word)) codes.emplace_back(word);
  }
  return text + (codes.empty() ? "" : ", with the code " + join(codes, " and ")) + ".";
}

}  // namespace

std::string public_health_reason(const DeviceReading& device, const Snapshot& snapshot) {
  if (!device.present) return "The device has disappeared.";
  if (device.health.state == HealthState::kOk) return "";
  const std::string trouble = collector_trouble(device, snapshot.collectors);
  if (device.health.is_fault())
    return fault_sentence(device) + (device.health_is_remembered ? " No reading since" + trouble + "." : "");
  if (device.values_are_outdated) return "No current reading" + trouble + ".";
  if (!trouble.empty()) return "Its state is unknown" + trouble + ".";
  return "Neither its driver nor the vendor's tool gives its state.";
}

}  // namespace npud
