#include <csignal>

#include "core/host/attributes.h"
#include "core/host/bus_device.h"
#include "core/host/thermal.h"
#include "tests/core/host/host_fixture.h"
#include "tests/support/process.h"

namespace npud {
namespace {

TEST_F(HostTest, ErrorsNameThePathAsOnTheRealHost) {
  const auto result = host().read("/sys/absent");
  EXPECT_TRUE(result.failed_with(ErrorKind::kNotFound));
  EXPECT_EQ(result.error().message, "/sys/absent: No such file or directory");
}

TEST_F(HostTest, AProcessesCpuTimeMovesOnlyWhileItRuns) {
  testing::Process child({{"/bin/sh", "-c", "while :; do :; done"}});
  LinuxHost real("/", deadline);
  const auto first = real.cpu_time(child.pid());
  ASSERT_TRUE(first);
  EXPECT_TRUE(testing::eventually([&] { return real.cpu_time(child.pid()) > first; }));

  child.signal(SIGSTOP);
  auto last = first;
  EXPECT_TRUE(testing::eventually([&] {
    const auto before = std::exchange(last, real.cpu_time(child.pid()));
    return before == last;
  }));
  child.signal(SIGKILL);
  child.wait();
  EXPECT_FALSE(real.cpu_time(child.pid()));
}

TEST_F(HostTest, ThePidsOfAnotherTreeHaveNoCpuTime) {
  tree.file("/proc/self/status", "Name:\tnpud\nNSpid:\t" + std::to_string(::getpid()) + "\n");
  EXPECT_FALSE(host().cpu_time(::getpid()));
}

TEST_F(HostTest, ListsInNaturalOrder) {
  for (const char* name : {"/d/x10", "/d/x2", "/d/x1"}) tree.file(name, "");
  EXPECT_THAT(*host().list("/d"), ::testing::ElementsAre("x1", "x2", "x10"));
}

TEST_F(HostTest, ListsAFolderThatTakesSeveralCalls) {
  std::vector<std::string> names;
  for (int i = 0; i < 1000; ++i) tree.file("/d/" + names.emplace_back(std::to_string(i)), "");
  EXPECT_EQ(*host().list("/d"), names);
}

TEST_F(HostTest, AnEndlessFileIsRefused) {
  tree.literal_link("/endless", "/dev/zero");
  EXPECT_TRUE(host().read("/endless").failed_with(ErrorKind::kLimit));
}

TEST_F(HostTest, TheDeadlineInterruptsABlockedReadAndNamesIt) {
  tree.fifo("/blocked");
  tree.value("/fine", 7);
  LinuxHost& machine = host();
  deadline.start(std::chrono::milliseconds(300));
  EXPECT_TRUE(machine.read("/blocked").failed_with(ErrorKind::kTimeout));
  EXPECT_EQ(read_integer(machine, "/fine"), 7);
  EXPECT_EQ(deadline.overrun(), "/blocked");
  deadline.finish();
  EXPECT_FALSE(deadline.overrun());
}

TEST_F(HostTest, PoweredTimeSurvivesOldKernelsSignedWrap) {
  sim::add_runtime_power(tree, "/dev0", "active", -2147483000);
  EXPECT_EQ(read_runtime_power(host(), "/dev0").active_seconds, 2147484.296);
  sim::add_runtime_power(tree, "/dev0", "unsupported", 0);
  EXPECT_FALSE(read_runtime_power(host(), "/dev0").active_seconds);
}

TEST_F(HostTest, ThermalZonesAreMatchedByWholeWords) {
  sim::add_thermal_zone(tree, 0, "input-thermal", 1000);
  EXPECT_FALSE(find_npu_thermal_zone(host()));
  sim::add_thermal_zone(tree, 1, "cpu-thermal", 1000);
  sim::add_thermal_zone(tree, 2, "soc-thermal", 1000);
  EXPECT_EQ(find_npu_thermal_zone(host())->folder, "/sys/class/thermal/thermal_zone2");
  sim::add_thermal_zone(tree, 11, "NPU_thermal_zone", 1000);
  EXPECT_EQ(find_npu_thermal_zone(host())->sensor, "npu");
}

TEST_F(HostTest, TemperaturesMayBeNegativeButNotImpossible) {
  tree.value("/cold", -12500);
  tree.value("/invalid", -274000);
  EXPECT_EQ(read_celsius(host(), "/cold"), -12.5);
  EXPECT_FALSE(read_celsius(host(), "/invalid"));
}

}  // namespace
}  // namespace npud
