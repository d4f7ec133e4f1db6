#include "collectors/rockchip/log_rules.h"

#include <algorithm>

#include "collectors/rockchip/discovery.h"
#include "collectors/rockchip/runtime_line.h"
#include "core/base/text.h"

namespace npud::rockchip {
namespace {

constexpr std::string_view kRulesText =
#include "rules.yaml.inc"
    ;

// For where the collector could not learn it: RK3588 (one for each core under rocket), RK3576, RK356x.
constexpr auto kKnownIommus = std::to_array<std::string_view>(
    {"fdab9000.iommu", "fdaca000.iommu", "fdada000.iommu", "27702000.iommu", "fde4b000.iommu"});

bool read_runtime_header(const LogLine& line, LineHeader& header, HeaderContext& context) {
  auto parsed = parse_runtime_line(line.text);
  if (!parsed) return false;
  // Prefix and text are separate writes, so another thread's line can land between them.
  for (int taken = 0; taken < 4; ++taken) {
    const auto inner = parse_runtime_line(parsed->message);
    if (!inner) break;
    context.count_line(parsed->component, parsed->level);
    parsed = inner;
  }
  context.count_line(parsed->component, parsed->level);
  header.may_start_failure = parsed->level >= LogLevel::kError;
  header.form = header.may_start_failure ? "error" : "other";
  header.message = parsed->message;
  if (parsed->milliseconds >= 0) header.seconds = static_cast<double>(parsed->milliseconds) / 1000;
  if (header.may_start_failure) header.facts["text"] = parsed->message;
  return true;
}

// "<driver> <device>: <message>", or "RKNPU: <message>".
bool read_driver_header(const LogLine& line, LineHeader& header, HeaderContext& context) {
  const auto parts = split_pair(line.text, ':');
  if (!parts) return false;
  auto [source, message] = *parts;
  const std::string_view driver = source.substr(0, source.find(' '));
  std::string device(trim(source.substr(driver.size())));
  if (driver == kDriver) {
    header.form = "rknpu";
    device = kDeviceName;
    if (message.starts_with("RKNPU:")) message = trim(*after(message, ":"));
  } else if (driver == "rocket") {
    header.form = "rocket";
  } else if (driver == "rk_iommu" &&
             (context.knows_device(device) || std::ranges::count(kKnownIommus, device) > 0)) {
    header.form = "iommu";  // Video and 2D engines have IOMMUs that log the same words.
  } else {
    return false;
  }
  header.message = message;
  header.facts["likely_device"] = device;
  return true;
}

}  // namespace

LogRules log_rules() {
  return {.yaml = kRulesText, .read_header = read_runtime_header, .read_kernel_header = read_driver_header};
}

}  // namespace npud::rockchip
