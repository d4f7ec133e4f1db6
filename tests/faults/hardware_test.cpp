#include "tests/faults/fault_rig.h"
#include "tests/support/footprint.h"

namespace npud::testing {
namespace {

struct Damage {
  std::string name;
  std::function<void(sim::Tree& tree, const std::string& path, const std::string& content)> apply;
};

const std::vector<Damage> kDamages{
    {"vanish", [](auto& tree, const auto& path, const auto&) { tree.remove(path); }},
    {"empty", [](auto& tree, const auto& path, const auto&) { tree.file(path, ""); }},
    {"shrink", [](auto& tree, const auto& path,
                  const auto& content) { tree.file(path, content.substr(0, content.size() / 4)); }},
    {"garbage",
     [](auto& tree, const auto& path, const auto&) { tree.file(path, "\xff\xfe\x1b[31m\"-1e999\\\n\xc3"); }},
};

sim::Tree with_every_file_damaged(const sim::Tree& whole, const Damage& damage) {
  sim::Tree tree = whole;
  for (const auto& [path, entry] : whole.entries()) {
    const bool is_the_kernels = path.starts_with("/sys/") || path.starts_with("/proc/");
    if (is_the_kernels && entry.kind == sim::Tree::Kind::kFile) damage.apply(tree, path, entry.content);
  }
  return tree;
}

// Whatever comes of the polls.
void poll_each(const FaultRig& rig) {
  for (const std::string& name : kCollectors)
    EXPECT_EQ(Connection(rig.socket).request("POST", "/v1/collectors/" + name + "/poll").status, 200);
}

class DamagedFiles : public ::testing::TestWithParam<size_t> {
 protected:
  const Damage& damage = kDamages.at(GetParam());
  FaultRig rig;
};

TEST_P(DamagedFiles, OneCostsOnlyItsFigure) {
  rig.start_healthy();
  sim::Tree tree = rig.machine;
  damage.apply(tree, kBoardLoadFile, rig.machine.entries().at(kBoardLoadFile).content);
  rig.set_tree(tree);
  ASSERT_TRUE(rig.reaches(kBoardLoad, std::nullopt));
  EXPECT_TRUE(rig.reaches(R"(npu_present{device="rknpu0"})", 1));
  EXPECT_TRUE(rig.reaches(R"(npu_frequency_hertz{device="rknpu0"})", 1e9));
  rig.expect_unharmed({"rockchip"});
  rig.set_tree(rig.machine);
  rig.expect_recovered();
}

TEST_P(DamagedFiles, AllAtOnceLeaveNoTrace) {
  rig.start_healthy();
  rig.set_tree(with_every_file_damaged(rig.machine, damage));
  poll_each(rig);
  ASSERT_TRUE(rig.reaches(kBoardLoad, std::nullopt));
  rig.expect_unharmed({"rockchip", "vivante", "ascend", "gaudi", "rebellions", "accel", "devfreq"});
  rig.set_tree(rig.machine);
  poll_each(rig);  // What is constant, such as a firmware version, is otherwise read only each minute.
  rig.expect_recovered();
}

INSTANTIATE_TEST_SUITE_P(Each, DamagedFiles, ::testing::Range(size_t{0}, kDamages.size()),
                         [](const auto& index) { return kDamages.at(index.param).name; });

TEST(BlockedFiles, StallOnlyTheirCollectorsAndTakeNoFurtherThreads) {
  const std::string impatient = "interval: 100ms, timeout: 1s";
  FaultRig rig({{"rockchip", impatient}, {"accel", impatient}, {"processes", impatient}});
  rig.start_healthy();
  const int64_t threads = status_figure(rig.daemon->pid(), "Threads");
  sim::Tree tree = rig.machine;
  for (const auto& entry : rig.machine.entries()) {
    const std::string& path = entry.first;
    if (path == kBoardLoadFile || path.ends_with("/npu_memory_utilization") || path == "/proc/1412/environ")
      tree.fifo(path);
  }
  rig.set_tree(tree);
  const std::set<std::string> stalled{"rockchip", "accel", "processes"};
  for (const std::string& name : stalled) EXPECT_TRUE(rig.reaches(collector_series("stuck", name), 1));
  EXPECT_TRUE(rig.reaches(kBoardLoad, std::nullopt));
  rig.expect_unharmed(stalled);
  EXPECT_EQ(status_figure(rig.daemon->pid(), "Threads"), threads);
  rig.set_tree(rig.machine);
  rig.expect_recovered();
}

TEST(ComingAndGoing, EveryDeviceIsLostOnceAndReturnsUnderItsName) {
  FaultRig rig;
  rig.start_healthy();
  const auto devices = series_in(rig.scrape(), "npu_present{");
  sim::Tree bare = sim::draw_machine("empty");
  for (int round = 0; round < 2; ++round) {
    rig.set_tree(bare);
    for (const std::string& device : devices) ASSERT_TRUE(rig.reaches(device, 0)) << device;
    EXPECT_TRUE(
        rig.reaches(R"(npu_events_total{vendor="rockchip",kind="device_lost",device="rknpu0"})", round + 1));
    EXPECT_THAT(rig.scrape().text, Not(HasSubstr("npu_temperature_celsius")));
    rig.expect_unharmed();
    rig.set_tree(rig.machine);
    rig.expect_recovered();
  }
}

struct VendorTool {
  std::string collector;
  std::string program;
};

const std::vector<VendorTool> kVendorTools{
    {"ascend", "npu-smi"}, {"gaudi", "hl-smi"}, {"rebellions", "rbln-stat"}};

class BrokenTool : public ::testing::TestWithParam<size_t> {
 protected:
  void expect_survival(const std::string& fault, const std::string& explanation) {
    rig.start_healthy();
    rig.set_faults({tool.program + "-" + fault});
    EXPECT_TRUE(eventually(
        [&] { return contains(Connection(rig.socket).request("GET", "/v1/status").body, explanation); }));
    rig.expect_unharmed({tool.collector});
    rig.set_faults({});
    rig.expect_recovered();
    EXPECT_THAT(rig.daemon->err(), Not(HasSubstr(" is missing")));
  }

  const VendorTool& tool = kVendorTools.at(GetParam());
  FaultRig rig{FaultRig::Settings{{tool.collector, "interval: 200ms, timeout: 3s"}}};
};

TEST_P(BrokenTool, ThatHangsIsKilled) {
  expect_survival("hang", "timed out");
}

TEST_P(BrokenTool, ThatFloodsIsCutOff) {
  expect_survival("flood", "printed more than 4 MiB");
}

INSTANTIATE_TEST_SUITE_P(Each, BrokenTool, ::testing::Range(size_t{0}, kVendorTools.size()),
                         [](const auto& index) { return kVendorTools.at(index.param).collector; });

}  // namespace
}  // namespace npud::testing
