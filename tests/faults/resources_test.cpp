#include <fcntl.h>
#include <sched.h>
#include <sys/mount.h>
#include <sys/resource.h>

#include <fstream>
#include <thread>

#include "tests/faults/fault_rig.h"
#include "tests/support/footprint.h"

namespace npud::testing {
namespace {

bool enter_own_mount_namespace() {
  if (::unshare(CLONE_NEWNS) != 0) {
    const std::string user = fmt::format("{0} {0} 1", ::geteuid());
    const std::string group = fmt::format("{0} {0} 1", ::getegid());
    if (::unshare(CLONE_NEWUSER | CLONE_NEWNS) != 0) return false;
    std::ofstream("/proc/self/setgroups") << "deny";
    std::ofstream("/proc/self/uid_map") << user;
    std::ofstream("/proc/self/gid_map") << group;
  }
  return ::mount(nullptr, "/", nullptr, MS_REC | MS_PRIVATE, nullptr) == 0;
}

// The state folder is a small file system that only this test and its children see.
class FullDisk : public ::testing::Test {
 protected:
  void SetUp() override {
    std::filesystem::create_directories(disk);
    mounted = enter_own_mount_namespace() && ::mount("tmpfs", disk.c_str(), "tmpfs", 0, "size=1m") == 0;
    if (!mounted) GTEST_SKIP() << "mounting is not allowed here";
  }

  void TearDown() override {
    if (mounted) ::umount2(disk.c_str(), MNT_DETACH);
  }

  void fill() const {
    EXPECT_THROW(write_file(disk + "/ballast", std::string(2 << 20, 'x')), std::exception);
  }

  // Events that arise on the full disk are served at once, and are stored when there is room.
  void expect_nothing_lost() {
    constexpr size_t kFailures = 50;
    for (size_t i = 0; i < kFailures; ++i)
      append_file(rig.logs + "/app.log", failure_line(static_cast<int>(i)));
    const auto events = [&] {
      return occurrences(Connection(rig.socket).request("GET", "/v1/events?limit=1000").body, "\"kind\"");
    };
    EXPECT_TRUE(eventually([&] { return events() == kFailures; }));
    ASSERT_TRUE(rig.reaches(collector_series("up", "state"), 0));
    EXPECT_THAT(Connection(rig.socket).request("GET", "/v1/status").body, HasSubstr("disk is full"));
    rig.expect_unharmed();

    std::filesystem::remove(disk + "/ballast");
    ASSERT_TRUE(rig.reaches(collector_series("up", "state"), 1));
    rig.expect_recovered();
    rig.stop(SIGKILL);
    std::filesystem::remove(rig.logs + "/app.log");
    rig.launch();
    EXPECT_EQ(events(), kFailures);
  }

  FaultRig rig;
  std::string disk = rig.folder / "state";
  bool mounted = false;
};

TEST_F(FullDisk, LosesNoEventAndIsGotOver) {
  rig.start_healthy();
  ASSERT_TRUE(eventually([&] { return std::filesystem::file_size(disk + "/npud.db") > 0; }));
  // A write under way holds room, which it frees when it ends.
  ASSERT_TRUE(eventually([&] {
    fill();
    append_file(rig.logs + fmt::format("/{}.log", Clock::now().time_since_epoch().count()), "");
    std::this_thread::sleep_for(std::chrono::milliseconds(200));
    return rig.scrape()[collector_series("up", "state")] == 0;
  }));
  expect_nothing_lost();
}

TEST_F(FullDisk, AtTheFirstStartIsGotOverToo) {
  fill();
  rig.start_healthy();
  expect_nothing_lost();
}

// Returns the limit before.
rlim_t set_descriptor_limit(pid_t pid, rlim_t limit) {
  // The web process is another user's, and root in a container may change only its own processes' limits.
  const uid_t own_user = ::getuid();
  const std::string status = read_file(fmt::format("/proc/{}/status", pid));
  EXPECT_EQ(::setresuid(std::stoi(std::string(after(status, "Uid:").value())), -1, -1), 0);
  const gid_t own_group = ::getgid();
  EXPECT_EQ(::setresgid(std::stoi(std::string(after(status, "Gid:").value())), -1, -1), 0);
  rlimit limits{};
  EXPECT_EQ(::prlimit(pid, RLIMIT_NOFILE, nullptr, &limits), 0);
  const rlim_t before = std::exchange(limits.rlim_cur, limit);
  EXPECT_EQ(::prlimit(pid, RLIMIT_NOFILE, &limits, nullptr), 0);
  EXPECT_EQ(::setresuid(own_user, -1, -1), 0);
  EXPECT_EQ(::setresgid(own_group, -1, -1), 0);
  return before;
}

TEST(Descriptors, WithNoneLeftNoDeviceIsCalledLostAndNoLineIsMissed) {
  if (contains(NPUD_SANITIZERS, "undefined")) GTEST_SKIP() << "UBSan needs a pipe for its check of types";
  FaultRig rig;
  rig.start_healthy();
  const double devices = rig.scrape().sum("npu_present{");
  Connection scraper(rig.port);
  ASSERT_EQ(scraper.request("GET", "/metrics").status, 200);

  const rlim_t usual = set_descriptor_limit(rig.daemon->pid(), 3);
  append_file(rig.logs + "/meanwhile.log", component_line("SYN_API"));
  Scrape starved;
  EXPECT_TRUE(eventually([&] {
    starved.text = scraper.request("GET", "/metrics").body;
    return std::ranges::all_of(kCollectors, [&](const std::string& name) {
      return name == "kernel" || starved[collector_series("up", name)] == 0;  // Its file stays open.
    });
  })) << starved.text;
  expect_valid_exposition(starved.text);
  EXPECT_EQ(starved.sum("npu_present{"), devices);
  Connection waiting(rig.port);
  waiting.send("GET /metrics HTTP/1.1\r\n\r\n");

  set_descriptor_limit(rig.daemon->pid(), usual);
  EXPECT_EQ(waiting.receive().status, 200);
  rig.expect_recovered();
  EXPECT_TRUE(rig.reaches(lines_of("SYN_API"), 1));
  const Scrape scrape = rig.scrape();
  for (const std::string& series : series_in(scrape, "npu_events_total{"))
    EXPECT_TRUE(scrape[series] == 0 || contains(series, "health_unknown")) << series;
  EXPECT_THAT(rig.daemon->err(), HasSubstr("Too many open files"));
}

TEST(Descriptors, TheLastOneServesAScraper) {
  if (contains(NPUD_SANITIZERS, "undefined")) GTEST_SKIP() << "UBSan needs a pipe for its check of types";
  DaemonRig rig("rk3588", "collectors: {rockchip: &rare {interval: 1h}, accel: *rare, devfreq: *rare}");
  rig.start();
  const pid_t pid = web_process_of(rig.daemon->pid());
  rlim_t first_free = 0;
  while (std::filesystem::is_symlink(fmt::format("/proc/{}/fd/{}", pid, first_free))) ++first_free;
  const rlim_t usual = set_descriptor_limit(pid, first_free + 1);
  Connection scraper(rig.port);
  for (int i = 0; i < 5; ++i) EXPECT_EQ(scraper.request("GET", "/metrics").status, 200);
  set_descriptor_limit(pid, usual);
}

// Such as in a container, or under an init system that leaves the hard limit low.
TEST(Descriptors, LogsAndClientsCannotTakeThemAll) {
  constexpr int kLimit = 1024;
  FaultRig rig;
  rig.launch(under_descriptor_limit(kLimit));
  rig.note_healthy();
  for (int i = 0; i < kLimit; ++i) write_file(fmt::format("{}/{}.log", rig.logs, i), "");
  EXPECT_TRUE(rig.exceeds(dropped("log_files"), 0));
  std::vector<Connection> silent;
  for (int i = 0; i < 300; ++i) {
    silent.emplace_back(rig.port);
    silent.emplace_back(rig.socket);
  }
  rig.expect_recovered();
  EXPECT_LT(count_descriptors(rig.daemon->pid()), kLimit - 20U);
  EXPECT_THAT(rig.daemon->err(), Not(HasSubstr("Too many open files")));
}

}  // namespace
}  // namespace npud::testing
