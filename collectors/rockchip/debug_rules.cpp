#include "collectors/rockchip/debug_rules.h"

#include <fmt/core.h>

#include <span>

#include "core/base/text.h"

namespace npud::rockchip {
namespace {

// Each at its number.
constexpr auto kRknnLevels =
    std::to_array<std::string_view>({"error", "warning", "info", "debug", "profile", "dump"});
constexpr auto kRkllmLevels = std::to_array<std::string_view>({"off", "profile", "debug"});
constexpr size_t kLayerTableLevel = 4;
constexpr size_t kLlmTableLevel = 1;

struct RuntimeLevels {
  size_t rknn = kLayerTableLevel;
  size_t rkllm = kLlmTableLevel;
};

MaybeError choose_level(std::string_view runtime, std::span<const std::string_view> names,
                        std::string_view text, size_t& level) {
  std::vector<std::string> choices;
  for (size_t i = 0; i < names.size(); ++i) {
    if (lower_case(text) == names[i] || text == std::to_string(i)) {
      level = i;
      return std::nullopt;
    }
    choices.push_back(fmt::format("{} or {}", i, names[i]));
  }
  return Error{ErrorKind::kParse, fmt::format("\"{}\" is not a level of {}: expected {}", printable(text, 60),
                                              runtime, join(choices, ", "))};
}

MaybeError choose_component_level(std::string_view text, RuntimeLevels& levels) {
  if (const auto pair = split_pair(text, '=')) {
    const std::string name = lower_case(pair->first);
    if (name == "rknn") return choose_level("RKNN", kRknnLevels, pair->second, levels.rknn);
    if (name == "rkllm") return choose_level("RKLLM", kRkllmLevels, pair->second, levels.rkllm);
  }
  return Error{ErrorKind::kParse,
               fmt::format("--component \"{}\": expected rknn=LEVEL or rkllm=LEVEL", printable(text, 60))};
}

std::span<const std::string> option_values(const DebugRequest& request, const std::string& name) {
  const auto found = request.options.find(name);
  if (found == request.options.end()) return {};
  return found->second;
}

Result<DebugPlan> plan_debug_run(const DebugRequest& request) {
  if (!request.devices.empty()) {
    return Error{ErrorKind::kParse,
                 "--devices does not apply to Rockchip: a board has one NPU, and a program chooses its "
                 "cores with rknn_set_core_mask()"};
  }
  RuntimeLevels levels;
  for (const std::string& text : option_values(request, "level")) {
    if (auto error = choose_level("RKNN", kRknnLevels, text, levels.rknn)) return *error;
  }
  for (const std::string& text : option_values(request, "component")) {
    if (auto error = choose_component_level(text, levels)) return *error;
  }
  DebugPlan plan{{{kRknnLevelVariable, std::to_string(levels.rknn)},
                  {kRkllmLevelVariable, std::to_string(levels.rkllm)}},
                 request.command};
  if (levels.rknn < kLayerTableLevel)
    plan.warnings.emplace_back("RKNN prints its layer table only from level 4 on");
  if (levels.rknn > kLayerTableLevel) {
    plan.warnings.emplace_back(
        "RKNN level 5 writes every layer's tensors to files, which takes space and distorts the times");
  }
  return plan;
}

// RKLLM's levels add a few lines to each answer, and RKNN's below 4 time nothing.
std::set<std::string> slowing_switches(const ProcessInfo& job) {
  const auto found = job.environment.find(kRknnLevelVariable);
  if (found == job.environment.end() || leading_integer(found->second) < int64_t{kLayerTableLevel}) return {};
  return {kRknnLevelVariable};
}

}  // namespace

DebugRules debug_rules() {
  return {
      .options = {{"level", "LEVEL",
                   "RKNN's log level: 0 to 5, or error, warning, info, debug, profile (the default), dump"},
                  {"component", "NAME=LEVEL",
                   "The level of rknn, or of rkllm: 0 to 2, or off, profile (the default), debug"}},
      .plan = plan_debug_run,
      .switches_left_on = slowing_switches,
  };
}

}  // namespace npud::rockchip
