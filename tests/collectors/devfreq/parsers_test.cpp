#include "collectors/devfreq/parsers.h"

#include "collectors/devfreq/registration.h"
#include "core/base/text.h"
#include "core/host/devfreq_node.h"
#include "tests/support/collector_rig.h"

namespace npud::devfreq {
namespace {

constexpr std::string_view kFusedTable =
    "     From  :   To\n"
    "           :12000000002400000000   time(ms)\n"
    " 1200000000:         0        17       250\n"
    "*2400000000:        16         012345678901\n"
    "Total transition : 33\n";

TEST(DevfreqParsers, TransStatWithFusedHeaderAndFusedTime) {
  const TransitionTable table = parse_trans_stat(kFusedTable);
  EXPECT_EQ(table.milliseconds_by_hertz,
            (std::map<int64_t, int64_t>{{1200000000, 250}, {2400000000, 12345678901}}));
  EXPECT_EQ(table.transitions, 33);
}

TEST(DevfreqParsers, ATableCutShortGivesNothingRatherThanWrongTimes) {
  EXPECT_TRUE(parse_trans_stat(kFusedTable.substr(0, kFusedTable.find('*'))).milliseconds_by_hertz.empty());
}

TEST(DevfreqParsers, TransStatWithNarrowCells) {
  const auto table = parse_trans_stat(
      "*  100000:       0       3     900\n   200000:       2       0      70\n"
      "Total transition : 5\n");
  EXPECT_EQ(table.milliseconds_by_hertz.at(200000), 70);
}

TEST(DevfreqParsers, LoadOfUnknownScaleIsNotGuessed) {
  EXPECT_EQ(parse_load("12@500000000Hz\n")->percent, 12);
  for (const char* other : {"", "437\n", "12@", "-1@5Hz"}) EXPECT_FALSE(parse_load(other)) << other;
}

using DevfreqSamples = testing::ReferenceTest;

TEST_F(DevfreqSamples, TransitionTables) {
  struct Expected {
    const char* file;
    size_t states;
    int64_t starred, hertz, milliseconds, transitions;
  };
  for (const Expected& expected : std::vector<Expected>{
           {"trans_stat-rk3588-dmc-fused.txt", 4, 2112000000, 528000000, 20008323, 4037},
           {"trans_stat-rk3588-dmc-long-uptime.txt", 4, 528000000, 528000000, 110661386, 87},
           {"trans_stat-rk3566-dmc.txt", 4, 1056000000, 1056000000, 1355120, 91},
           {"trans_stat-exynos-dmc.txt", 8, 825000000, 825000000, 27280, 271},
           {"trans_stat-tegra.txt", 5, 300000000, 300000000, 565730, 45},
           {"trans_stat-panfrost.txt", 8, 50000000, 50000000, 144, 208},
           {"rebuilt-trans_stat-rk3588-npu.txt", 8, 1000000000, 1000000000, 10368000123, 0}}) {
    SCOPED_TRACE(expected.file);
    const TransitionTable table = parse_trans_stat(sample("devfreq", expected.file));
    EXPECT_EQ(table.milliseconds_by_hertz.size(), expected.states);
    EXPECT_EQ(table.starred_hertz, expected.starred);
    EXPECT_EQ(table.milliseconds_by_hertz.at(expected.hertz), expected.milliseconds);
    EXPECT_EQ(table.transitions, expected.transitions);
  }
  EXPECT_TRUE(parse_trans_stat(sample("devfreq", "rebuilt-trans_stat-unsupported.txt"))
                  .milliseconds_by_hertz.empty());
}

TEST_F(DevfreqSamples, FrequenciesAndLoad) {
  for (const char* file : {"available_frequencies-rk3588-npu.txt", "available_frequencies-rk3588-gpu.txt"}) {
    const auto steps = parse_available_frequencies(sample("devfreq", file));
    ASSERT_EQ(steps.size(), 8U);
    EXPECT_EQ(steps.front(), 300000000);
    EXPECT_EQ(steps.back(), 1000000000);
  }
  const auto gpu = parse_load(sample("devfreq", "rebuilt-load-gpu.txt"));
  EXPECT_EQ(gpu->percent, 37);
  EXPECT_EQ(gpu->hertz, 300000000);
  EXPECT_EQ(parse_load(sample("devfreq", "load-rk3588-npu-constant.txt"))->hertz, 1000000000);
}

TEST_F(DevfreqSamples, WholeFolders) {
  std::map<std::string, std::string> files;
  const std::string listing = sample("devfreq", "dir-adreno-grep.txt");
  for (const std::string_view line : split_lines(listing)) {
    files[std::string(line.substr(0, line.find(':')))] += std::string(*after(line, ":")) + "\n";
  }
  testing::CollectorRig rig(registration());
  for (const auto& [name, content] : files) rig.tree.file("/sys/class/devfreq/1c00000.gpu/" + name, content);
  rig.tree.file("/sys/class/devfreq/27700000.npu/cur_freq", sample("devfreq", "cur_freq-rk3576-npu.txt"));
  rig.tree.file("/sys/class/devfreq/27700000.npu/load", sample("devfreq", "load-rk3588-npu-constant.txt"));

  const Report report = rig.poll();
  const DevfreqReading& gpu = report.devfreq.at(0);
  EXPECT_EQ(gpu.kind, "gpu");
  EXPECT_EQ(gpu.frequency_hertz, 400000000);
  EXPECT_EQ(gpu.governor, "simple_ondemand");
  EXPECT_EQ(gpu.transitions, 4);
  EXPECT_EQ(report.devfreq.at(1).frequency_hertz, 300000000);
  EXPECT_FALSE(report.devfreq.at(1).load_ratio);
  EXPECT_FALSE(report.devices.at(0).values.utilization_ratio);
}

}  // namespace
}  // namespace npud::devfreq
