#include <fcntl.h>

#include <cmath>

#include "tests/faults/fault_rig.h"

namespace npud::testing {
namespace {

constexpr double kYearSeconds = 365 * 86'400;

// Only npud's own wall clock is wrong. Files bear true dates, so a jump to the true time looks
// to npud as it does when the whole machine's clock is put right.
class WallClock : public ::testing::Test {
 protected:
  void SetUp() override {
    if (!std::filesystem::exists(NPUD_FAKETIME_LIBRARY)) GTEST_SKIP() << "libfaketime is not installed";
  }

  void set_offset(double seconds) const {
    write_file(rig.folder / "draft", fmt::format("{:+.0f}\n", seconds));
    std::filesystem::rename(rig.folder / "draft", rig.folder / "offset");
  }

  void start_off_by(double seconds) {
    set_offset(seconds);
    rig.launch({}, {std::string("LD_PRELOAD=") + NPUD_FAKETIME_LIBRARY,
                    "FAKETIME_TIMESTAMP_FILE=" + rig.folder / "offset", "FAKETIME_CACHE_DURATION=1",
                    "FAKETIME_DONT_FAKE_MONOTONIC=1", "NO_FAKE_STAT=1", "FAKETIME_DISABLE_SHM=1",
                    "ASAN_OPTIONS=verify_asan_link_order=0"});
    rig.note_healthy();
    ASSERT_TRUE(is_off_by(seconds));
  }

  bool is_off_by(double seconds) const {
    return eventually([&] {
      const Figure stamp = rig.scrape()[collector_series("last_success_timestamp_seconds", "rockchip")];
      return std::abs(stamp.value_or(0) - unix_seconds_now() - seconds) < 3600;
    });
  }

  void expect_a_harmless_jump_from(double offset_seconds) {
    const std::string busy = R"(npu_busy_seconds_total{device="rknpu0"})";
    start_off_by(offset_seconds);
    const double busy_before = rig.scrape()[busy].value();
    set_offset(0);
    ASSERT_TRUE(is_off_by(0));
    append_file(rig.logs + "/new.log", component_line("SYN_API"));
    EXPECT_TRUE(rig.reaches(lines_of("SYN_API"), 1));
    rig.expect_recovered();
    EXPECT_GT(rig.scrape()[busy], busy_before);
    EXPECT_LT(rig.scrape()[busy], busy_before + 3600);
    EXPECT_THAT(rig.daemon->err(), Not(HasSubstr("is stuck")));
  }

  FaultRig rig;
};

TEST_F(WallClock, AJumpForwardChangesOnlyTimestamps) {
  expect_a_harmless_jump_from(-kYearSeconds);
}

TEST_F(WallClock, AJumpBackChangesOnlyTimestamps) {
  expect_a_harmless_jump_from(kYearSeconds);
}

TEST_F(WallClock, AFirstStartInThePastCountsNoOldLine) {
  append_file(rig.logs + "/old.log", component_line("SYN_OLD"));
  start_off_by(-kYearSeconds);
  ASSERT_TRUE(rig.exceeds("npud_followed_logs", 0));
  append_file(rig.logs + "/old.log", component_line("SYN_API"));
  EXPECT_TRUE(rig.reaches(lines_of("SYN_API"), 1));
  EXPECT_FALSE(rig.scrape()[lines_of("SYN_OLD")]);
}

TEST_F(WallClock, AFirstStartInTheFutureHidesNoLaterLog) {
  append_file(rig.logs + "/old.log", component_line("SYN_OLD"));
  start_off_by(kYearSeconds);
  ASSERT_EQ(rig.stop(SIGTERM), 0);
  rig.launch();
  append_file(rig.logs + "/new.log", component_line("SYN_API"));
  EXPECT_TRUE(rig.reaches(lines_of("SYN_API"), 1));
  EXPECT_FALSE(rig.scrape()[lines_of("SYN_OLD")]);
}

// Only a device's records are dated by the clock. A terminal, too, gives one line for each read.
TEST_F(WallClock, AJumpBackHidesNoFaultInTheKernelsDevice) {
  const FileDescriptor kernel(::posix_openpt(O_RDWR | O_NOCTTY | O_CLOEXEC));
  ASSERT_TRUE(kernel && ::unlockpt(kernel.get()) == 0);
  std::filesystem::remove(rig.root + "/dev/kmsg");
  std::filesystem::create_symlink(::ptsname(kernel.get()), rig.root + "/dev/kmsg");
  start_off_by(kYearSeconds);
  set_offset(0);
  ASSERT_TRUE(is_off_by(0));
  const std::string record = fmt::format("3,10,{:.0f},-;RKNPU: job timeout, flags: 0x0:\n",
                                         to_seconds(Clock::now().time_since_epoch()) * 1e6);
  ASSERT_GT(::write(kernel.get(), record.data(), record.size()), 0);
  EXPECT_TRUE(rig.reaches(R"(npu_events_total{vendor="rockchip",kind="job_timeout",device="rknpu0"})", 1));
  EXPECT_EQ(rig.stop(SIGTERM), 0);
}

// The stamp is as far behind as the machine's uptime allows.
TEST(KernelStamps, DoNotDateALiveRecord) {
  DaemonRig rig("rk3588");
  const FileDescriptor kernel(::posix_openpt(O_RDWR | O_NOCTTY | O_CLOEXEC));
  ASSERT_TRUE(kernel && ::unlockpt(kernel.get()) == 0);
  std::filesystem::remove(rig.root + "/dev/kmsg");
  std::filesystem::create_symlink(::ptsname(kernel.get()), rig.root + "/dev/kmsg");
  rig.start();
  ASSERT_EQ(Connection(rig.socket).request("POST", "/v1/collectors/kernel/poll").status, 200);
  const std::string recent = fmt::format("/v1/events?since={:.3f}", unix_seconds_now() - 1);
  const std::string record = "3,10,1,-;RKNPU: job timeout, flags: 0x0:\n";
  ASSERT_GT(::write(kernel.get(), record.data(), record.size()), 0);
  EXPECT_TRUE(rig.reaches(R"(npu_health{device="rknpu0",state="degraded"})", 1));
  EXPECT_THAT(Connection(rig.socket).request("GET", recent).body, HasSubstr("job_timeout"));
}

}  // namespace
}  // namespace npud::testing
