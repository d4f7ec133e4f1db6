#include "tests/e2e/e2e.h"

namespace npud::testing {
namespace {

TEST(Status, ShowsTheDaemonsDevicesAsATableAndAsJson) {
  DaemonRig rig("rk3588");
  rig.start();
  const std::string table = rig.npudctl({"status"}).out;
  EXPECT_THAT(table, HasSubstr("Driver: rknpu 0.9.8"));
  EXPECT_THAT(table, ContainsRegex("rknpu0 +RK3588 +ok .*% +[0-9]+/[0-9]+/[0-9]+ +- +[0-9]+C +- +1000MHz\n"));
  EXPECT_THAT(table, Not(HasSubstr("\x1b")));
  const json device = json::parse(rig.npudctl({"status", "--json"}).out)["devices"][0];
  EXPECT_EQ(device["name"], "rknpu0");
  EXPECT_NEAR(device["utilization_ratio"].get<double>(), *rig.scrape()[kRknpuLoad], 1e-6);
  EXPECT_FALSE(device.contains("power_watts"));
}

TEST(Status, WithNoNpuSaysWhereItLooked) {
  const DaemonRig rig("empty");
  const Outcome status = rig.npudctl({"status", "--path.rootfs", rig.root});
  EXPECT_EQ(status.status, 0);
  EXPECT_THAT(status.out, HasSubstr("No NPU was found"));
  EXPECT_THAT(status.out, HasSubstr("/sys/bus/platform/drivers/RKNPU"));
  EXPECT_THAT(status.out, HasSubstr("polled once by itself"));
}

TEST(Status, LeadsWithAToolThatFailsFromTheStart) {
  DaemonRig rig("ascend-910b");
  rig.set_faults({"ascend-no-access"});
  const std::string text = rig.npudctl({"status", "--path.rootfs", rig.root}).out;
  EXPECT_THAT(std::string(after(text, "\n\n").value_or("")),
              ::testing::StartsWith("Collector ascend is failing: npu-smi info"));
  EXPECT_EQ(occurrences(text, "-8005"), 1U);
  EXPECT_THAT(text, Not(HasSubstr("No NPU")));
}

TEST(Status, NoCommandShowsThisMachineInPlaceOfANamedDaemons) {
  const DaemonRig rig("rk3588");
  const auto expect_refusal = [](const Launch& launch, const std::string& cause) {
    const Outcome outcome = run(launch);
    EXPECT_EQ(outcome.status, 1) << launch.arguments.at(1);
    EXPECT_EQ(outcome.out, "");
    EXPECT_THAT(outcome.err, HasSubstr(cause));
  };
  for (std::vector<std::string> words :
       std::vector<std::vector<std::string>>{{"status"},
                                             {"status", "--watch"},
                                             {"top"},
                                             {"top", "--json"},
                                             {"artifacts"},
                                             {"bundle", "--output", rig.folder / "b.tar.gz"}}) {
    words.insert(words.begin(), build_path("bin/npudctl"));
    expect_refusal({words, {"NPUD_SOCKET=" + rig.socket}}, "cannot reach npud at " + rig.socket);
    words.insert(words.end(), {"--path.rootfs", rig.root, "--socket", rig.socket});
    expect_refusal({words}, "cannot reach npud at " + rig.socket);
    for (const char* address : {"http://127.0.0.1:19678", "127.0.0.1:19678"}) {
      words.back() = address;
      expect_refusal({words}, "the path of a Unix socket");
    }
  }
}

TEST(Status, WithoutTheRightToDebugfsSuggestsSudo) {
  const DaemonRig rig("rk3588");
  const std::string debugfs = rig.root + "/sys/kernel/debug";
  std::filesystem::permissions(debugfs, std::filesystem::perms::none);
  const Outcome status = rig.npudctl({"status", "--path.rootfs", rig.root},
                                     ::geteuid() == 0 ? std::optional(kNobody) : std::nullopt);
  std::filesystem::permissions(debugfs, std::filesystem::perms::owner_all);
  EXPECT_THAT(status.out, HasSubstr("1000MHz"));
  EXPECT_THAT(status.out, HasSubstr("no load: /sys/kernel/debug/rknpu/load: Permission denied"));
  EXPECT_THAT(status.out, HasSubstr("sudo npudctl status"));
}

TEST(Status, ColoursOnlyATerminalAndNotWithNoColor) {
  const DaemonRig rig("rk3588");
  const std::string command = build_path("bin/npudctl") + " status --path.rootfs " + rig.root;
  const auto on_terminal = [&](const std::string& setting) {
    return run({{"script", "-qec", command, "/dev/null"}, {"TERM=xterm", setting}}).out;
  };
  EXPECT_THAT(on_terminal("NO_COLOR="), HasSubstr("\x1b[32mok"));
  EXPECT_THAT(on_terminal("NO_COLOR=1"), ::testing::AllOf(HasSubstr("rknpu0"), Not(HasSubstr("\x1b"))));
}

TEST(Status, WatchFollowsChanges) {
  DaemonRig rig("rk3588", kQuickRockchip);
  rig.start();
  const Process watch({{build_path("bin/npudctl"), "status", "--watch", "--interval", "20ms"},
                       {"NPUD_SOCKET=" + rig.socket}});
  ASSERT_TRUE(eventually([&] { return contains(watch.out(), "1000MHz"); }));
  rig.set_faults({"throttled"});
  EXPECT_TRUE(eventually([&] { return contains(watch.out(), "clock capped at 500 of 1000 MHz"); }));
}

}  // namespace
}  // namespace npud::testing
