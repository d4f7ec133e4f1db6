#include <gmock/gmock.h>

#include "analysis/profiles/findings.h"

namespace npud {
namespace {

npud::Run run_of(double seconds, const std::string& op = "Conv") {
  return {.layers = {{.id = 1, .op = op, .seconds = seconds}}};
}

TEST(Profiles, RunsOfOneModelGiveMeanAndSpread) {
  Profile profile;
  for (const double seconds : {1.0, 2.0, 3.0}) profile.run(run_of(seconds));
  profile.run(run_of(9, "Other"));
  ASSERT_EQ(profile.models.size(), 2U);
  const RunSummary summary = profile.models[1].summary();
  EXPECT_EQ(std::tuple(summary.count, summary.mean_seconds, summary.max_seconds, summary.deviation_seconds),
            std::tuple(3U, 2.0, Figure(3), Figure(1)));
  EXPECT_EQ(profile.models[1].layers().at(0).seconds, 2);
}

TEST(Profiles, AFirstRunIsTheWarmUpOnlyIfItIsMuchSlower) {
  for (const double first : {1.5, 30.0}) {
    Profile profile;
    npud::Run opening = run_of(first);
    opening.may_include_compiling = true;
    profile.run(opening);
    EXPECT_EQ(profile.models[0].summary().count, 1U);
    for (int i = 0; i < 2; ++i) profile.run(run_of(1));
    const RunSummary summary = profile.models[0].summary();
    EXPECT_EQ(summary.warm_up_seconds, first > 2 ? Figure(first) : std::nullopt);
    EXPECT_EQ(summary.count, first > 2 ? 2U : 3U);
  }
}

TEST(Profiles, FirstRunsThatAreNoWarmUpCountInTheSpread) {
  Profile profile;
  for (const double seconds : {1.0, 2.0}) {
    profile.model_load();
    profile.run(run_of(seconds));
  }
  profile.run(run_of(3));
  const RunSummary summary = profile.models.at(0).summary();
  EXPECT_EQ(std::tuple(summary.count, summary.mean_seconds, summary.min_seconds, summary.deviation_seconds),
            std::tuple(3U, 2.0, Figure(1), Figure(1)));
  EXPECT_EQ(profile.models[0].layers().at(0).seconds, 2);
}

TEST(Profiles, ARunThatLostRowsStaysWithItsModel) {
  const Layer stem{.id = 1, .op = "Conv", .seconds = 1};
  const auto tail = [](double seconds) { return Layer{.id = 2, .op = "Add", .seconds = seconds}; };
  Profile profile;
  profile.run({.layers = {tail(2)}, .seconds = 3});
  profile.run({.layers = {stem, tail(3)}, .seconds = 4});
  profile.run({.layers = {tail(7)}, .seconds = 8});
  ASSERT_EQ(profile.models.size(), 1U);
  EXPECT_EQ(profile.models[0].summary().count, 3U);
  EXPECT_DOUBLE_EQ(profile.models[0].summary().mean_seconds, 5);
  EXPECT_EQ(profile.models[0].layers().at(0).seconds, 1);
  EXPECT_DOUBLE_EQ(profile.models[0].layers().at(1).seconds.value(), 4);

  profile.run({.layers = {stem}, .seconds = 1});  // Whole, so a smaller model.
  profile.run({.layers = {stem, tail(3)}, .seconds = 4});
  EXPECT_EQ(profile.models.size(), 2U);
}

TEST(Profiles, ACutOffLastRunDoesNotReplaceWholeOnes) {
  Profile profile;
  profile.run({.layers = {{.op = "Part"}}, .complete = false});
  EXPECT_TRUE(profile.models.at(0).is_excerpt());
  profile.run(run_of(1));
  profile.run({.layers = {{.op = "Part"}}, .complete = false});
  ASSERT_EQ(profile.models.size(), 1U);
  EXPECT_EQ(profile.models[0].layers().at(0).op, "Conv");
}

TEST(ProfileFindings, AreRankedByTheTimeAtStake) {
  const std::vector<Layer> layers{{.id = 1, .target = Target::kCpu, .seconds = 50},
                                  {.id = 2, .target = Target::kCpu, .fallback = true, .seconds = 3},
                                  {.id = 3,
                                   .seconds = 8,
                                   .npu_cycles = 25,
                                   .ddr_cycles = 100,
                                   .mac_utilization_ratio = 0.01,
                                   .core_split = {1, 0}},
                                  {.id = 4,
                                   .seconds = 2,
                                   .npu_cycles = 9,
                                   .ddr_cycles = 9,
                                   .mac_utilization_ratio = 0,
                                   .core_split = {1, 0}}};
  Profile profile;
  profile.thread_search({.current = 8, .seconds_by_threads = {{4, 1}, {8, 1.5}}, .variable = "THREADS"});
  std::vector<std::pair<std::string, Figure>> found;
  for (const ProfileFinding& finding : find_causes(profile, layers, {}))
    found.emplace_back(finding.id, finding.seconds_at_stake);
  EXPECT_EQ(found, (decltype(found){{"memory_bound", 6},
                                    {"single_core", 5},
                                    {"cpu_fallback", 3},
                                    {"low_mac_use", 2},
                                    {"thread_count", 0.5}}));
}

TEST(ProfileFindings, AWellRunningModelHasNone) {
  Profile profile;
  profile.thread_search({.current = 4, .seconds_by_threads = {{4, 1}, {8, 1.5}}});
  EXPECT_TRUE(find_causes(profile,
                          {{.seconds = 1,
                            .npu_cycles = 9,
                            .ddr_cycles = 2,
                            .mac_utilization_ratio = 0.6,
                            .core_split = {0.5, 0.5}},
                           {.seconds = 1, .core_split = {1, 0}},
                           {.target = Target::kShader, .seconds = 1}},
                          {})
                  .empty());
}

// Each line is a run of one operator.
}  // namespace
}  // namespace npud
