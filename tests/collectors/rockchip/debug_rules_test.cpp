#include <gtest/gtest.h>

#include "collectors/rockchip/registration.h"

namespace npud::rockchip {
namespace {

TEST(RockchipDebug, DefaultsGiveBothProfiles) {
  const auto plan = registration().debug.plan({.command = {"app", "-v"}});
  ASSERT_TRUE(plan);
  EXPECT_EQ(plan->variables, (Environment{{"RKNN_LOG_LEVEL", "4"}, {"RKLLM_LOG_LEVEL", "1"}}));
  EXPECT_EQ(plan->command, (std::vector<std::string>{"app", "-v"}));
  EXPECT_TRUE(plan->warnings.empty());
}

TEST(RockchipDebug, LevelsByNameOrNumber) {
  const auto plan = registration().debug.plan({.options = {{"level", {"Dump"}}, {"component", {"RKLLM=2"}}}});
  ASSERT_TRUE(plan);
  EXPECT_EQ(plan->variables, (Environment{{"RKNN_LOG_LEVEL", "5"}, {"RKLLM_LOG_LEVEL", "2"}}));
  EXPECT_EQ(plan->warnings.size(), 1U);
}

TEST(RockchipDebug, MistakesAreErrors) {
  const DebugRules rules = registration().debug;
  EXPECT_FALSE(rules.plan({.options = {{"level", {"6"}}}}));
  EXPECT_FALSE(rules.plan({.options = {{"component", {"rkllm=3"}}}}));
  EXPECT_FALSE(rules.plan({.options = {{"component", {"rknn"}}}}));
  EXPECT_FALSE(rules.plan({.devices = {0}}));
}

TEST(RockchipDebug, OnlyTheLayerTableSlowsAJob) {
  for (const auto& [level, count] : std::map<std::string, size_t>{{"4", 1}, {"5", 1}, {"3", 0}, {"on", 0}}) {
    const ProcessInfo job{.environment = {{"RKNN_LOG_LEVEL", level}, {"RKLLM_LOG_LEVEL", "1"}}};
    EXPECT_EQ(registration().debug.switches_left_on(job).size(), count) << level;
  }
}

}  // namespace
}  // namespace npud::rockchip
