#include "collectors/vivante/debug_rules.h"

#include <fmt/core.h>

#include "collectors/vivante/doctor_rules.h"
#include "core/base/text.h"

namespace npud::vivante {
namespace {

constexpr int64_t kOvxlibDebugLevel = 5;

// The runtime uses atoi, so "true" is off and "1x" is on.
bool is_switched_on(const Environment& environment, const std::string& name) {
  const auto found = environment.find(name);
  if (found == environment.end()) return false;
  std::string_view value = trim(found->second);
  if (value.starts_with('-') || value.starts_with('+')) value.remove_prefix(1);
  return leading_integer(value).value_or(0) != 0;
}

std::optional<int64_t> parse_log_level(std::string_view text) {
  const std::map<std::string, int64_t> names{{"off", 0},     {"error", 1}, {"warn", 2},
                                             {"warning", 2}, {"info", 3},  {"debug", kOvxlibDebugLevel}};
  if (const auto named = names.find(lower_case(text)); named != names.end()) return named->second;
  const auto number = parse_integer(text);
  return number && *number >= 0 && *number <= kOvxlibDebugLevel ? number : std::nullopt;
}

Result<DebugPlan> plan_switches(const DebugRequest& request) {
  if (!request.devices.empty())
    return Error{ErrorKind::kParse, "--devices: no variable selects a Vivante NPU; leave the option out"};
  // 0 rather than unset, to replace an inherited value.
  const auto unless = [&](const char* flag) { return request.options.contains(flag) ? "0" : "1"; };
  DebugPlan plan{.variables = {{"VIV_VX_DEBUG_LEVEL", "1"},
                               {"CNN_PERF", "1"},
                               {"VIV_VX_PROFILE", unless("no-counters")},
                               {"NN_EXT_SHOW_PERF", unless("no-estimates")}},
                 .command = request.command};
  if (const auto given = request.options.find("level");
      given != request.options.end() && !given->second.empty()) {
    const auto level = parse_log_level(given->second.back());
    if (!level) {
      return Error{ErrorKind::kParse,
                   fmt::format("--level: expected 0 to 5, off, error, warning, info or debug, not '{}'",
                               printable(given->second.back(), 40))};
    }
    plan.variables["VSI_NN_LOG_LEVEL"] = std::to_string(*level);
  }
  if (is_switched_on(request.inherited, "USE_GPU_INFERENCE"))
    plan.warnings.emplace_back("USE_GPU_INFERENCE is set, so the profile may be the GPU's and not the NPU's");
  if (is_switched_on(request.inherited, "VIV_VX_ENABLE_CACHE_GRAPH_BINARY")) {
    plan.warnings.emplace_back(
        "VIV_VX_ENABLE_CACHE_GRAPH_BINARY is set, and a cached graph may show no layers; unset it to see "
        "them");
  }
  return plan;
}

// The other switches only print, mostly at load.
std::set<std::string> slowing_switches(const ProcessInfo& job) {
  std::set<std::string> names;
  for (const char* name : {"CNN_PERF", "VIV_VX_PROFILE"}) {
    if (is_switched_on(job.environment, name)) names.insert(name);
  }
  return names;
}

}  // namespace

DebugRules debug_rules() {
  return {.options = {{"level", "LEVEL", "ovxlib's log level: 0 to 5, off, error, warning, info or debug"},
                      {"no-counters", "", "Leave out the cycle and memory counters, which slow each run"},
                      {"no-estimates", "", "Leave out the compiler's estimates for each operation"}},
          .plan = plan_switches,
          .switches_left_on = slowing_switches,
          .check_job = check_job};
}

}  // namespace npud::vivante
