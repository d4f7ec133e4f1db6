#include <gmock/gmock.h>

#include "collectors/vivante/registration.h"

namespace npud::vivante {
namespace {

TEST(VivanteDebug, PlansTheFourSwitches) {
  const auto plan = registration().debug.plan({.command = {"app", "x"}});
  EXPECT_EQ(plan->variables, (Environment{{"CNN_PERF", "1"},
                                          {"NN_EXT_SHOW_PERF", "1"},
                                          {"VIV_VX_DEBUG_LEVEL", "1"},
                                          {"VIV_VX_PROFILE", "1"}}));
  EXPECT_EQ(plan->command.size(), 2U);
  EXPECT_TRUE(plan->warnings.empty());
}

TEST(VivanteDebug, OptionsAndMistakes) {
  const auto plan = registration().debug.plan;
  const auto chosen =
      plan({.options = {{"level", {"Debug"}}, {"no-counters", {}}},
            .inherited = {{"USE_GPU_INFERENCE", "0"}, {"VIV_VX_ENABLE_CACHE_GRAPH_BINARY", "1"}}});
  EXPECT_EQ(chosen->variables.at("VSI_NN_LOG_LEVEL"), "5");
  EXPECT_EQ(chosen->variables.at("VIV_VX_PROFILE"), "0");
  EXPECT_EQ(chosen->warnings.size(), 1U);
  EXPECT_FALSE(plan({.options = {{"level", {"6"}}}}));
  EXPECT_FALSE(plan({.devices = {0}}));
}

TEST(VivanteDebug, OnlySlowingSwitchesAreLeftOn) {
  const CollectorSpec spec = registration();
  const auto left_on = spec.debug.switches_left_on;
  EXPECT_TRUE(
      left_on({.environment = {{"CNN_PERF", "true"}, {"VIV_VX_PROFILE", "0"}, {"VIV_VX_DEBUG_LEVEL", "1"}}})
          .empty());
  const auto names = left_on({.environment = {{"CNN_PERF", "1"}, {"VIV_VX_PROFILE", "1"}}});
  EXPECT_EQ(names.size(), 2U);
  EXPECT_THAT(names, ::testing::IsSubsetOf(spec.variables));
}

}  // namespace
}  // namespace npud::vivante
