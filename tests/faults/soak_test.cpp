#include "tests/faults/fault_rig.h"
#include "tests/sim/programs.h"
#include "tests/support/footprint.h"

namespace npud::testing {
namespace {

// In each round. Those that run a tool cost a hundred times as much as the others.
const std::map<std::string, int> kPollsOfARound{{"rockchip", 400}, {"accel", 150},    {"vivante", 200},
                                                {"devfreq", 50},   {"processes", 20}, {"kernel", 177},
                                                {"ascend", 1},     {"gaudi", 1},      {"rebellions", 1}};
constexpr int kRoundsOfACycle = 4;
constexpr int kJobsOfARound = 10;
constexpr int kLinesOfARound = 500;
// Few, since the history grows by design. Filled beforehand, it would leave free memory to hide a leak in.
constexpr int kFailuresOfARound = 2;
// Less than the smallest allocation, had code that all polls share leaked one in each.
constexpr int64_t kAllowedGrowthKib = 1536;

struct Footprint {
  int64_t memory_kib = INT64_MAX;
  size_t descriptors = SIZE_MAX;  // But for those of sysfs, which may come and go as a cache.
  int64_t threads = INT64_MAX;
  size_t children = SIZE_MAX;
  std::vector<std::string> series;
};

class Soak : public ::testing::Test {
 protected:
  void SetUp() override {
    rig.start_healthy();
    for (const std::string& name : kCollectors) pollers.emplace(name, rig.socket);
  }

  void churn_machine() {
    sim::Moment moment{1000.0 + round};
    if (round % kRoundsOfACycle == 1)
      moment.faults = {"driver-unloaded", "hl-smi-crash", "npu-smi-grandchild"};
    sim::Tree tree = sim::draw_machine("mixed", moment);
    if (round % kRoundsOfACycle == 2) tree.remove("/sys/class/accel/accel8");
    std::filesystem::remove_all(rig.root + "/work");
    for (int job = round * kJobsOfARound; job < (round + 1) * kJobsOfARound; ++job) {
      const std::string output = fmt::format("/work/{}.out", job);
      write_file(rig.root + output, "starting\n");
      const std::string folder =
          sim::add_process(tree, {.pid = 10'000 + job,
                                  .command = fmt::format("job{}", job),
                                  .open_files = {job % 2 == 0 ? kBoardNode : "/dev/accel/accel8"},
                                  .cgroup = fmt::format("/system.slice/job{}.service", job),
                                  .uid = ::geteuid()});
      tree.literal_link(folder + "/fd/1", output);
    }
    rig.set_tree(tree);
  }

  void churn_logs() {
    std::string text;
    for (int i = 0; i < kLinesOfARound; ++i) text += component_line("SYN_API");
    for (int i = 0; i < kFailuresOfARound; ++i) text += failure_line(failures_written++);
    for (int id = 1; id <= 20; ++id) text += layer_line(id, "Conv");
    const auto log = [&](int number) { return fmt::format("{}/run-{}-out.log", rig.logs, number); };
    append_file(log(round), text + profile_end_line());
    std::error_code not_yet;
    std::filesystem::rename(log(round - 1), log(round - 1) + ".1", not_yet);
    std::filesystem::remove(log(round - 2) + ".1");
    append_file(rig.root + "/dev/kmsg",
                fmt::format("6,{0},{0}0000000,-;RKNPU: soft reset, num: 6\n", 100 + round));
  }

  // A connection's next request is read only after the last reply, so each reply is one whole poll.
  void poll() {
    for (const auto& [name, count] : kPollsOfARound) {
      std::string requests;
      for (int i = 0; i < count; ++i) requests += "POST /v1/collectors/" + name + "/poll HTTP/1.1\r\n\r\n";
      pollers.at(name).send(requests);
    }
    for (const auto& [name, count] : kPollsOfARound) {
      for (int i = 0; i < count; ++i) {
        const HttpReply reply = pollers.at(name).receive();
        ASSERT_EQ(reply.status, 200) << name;
        if (!contains(reply.body, "\"stuck\"")) ++polls;
      }
    }
  }

  void run_until(int64_t wanted_polls) {
    for (; (polls < wanted_polls || round % kRoundsOfACycle != 0) && !HasFailure(); ++round) {
      churn_machine();
      churn_logs();
      poll();
      EXPECT_TRUE(rig.reaches(lines_of("SYN_API"), (round + 1) * kLinesOfARound));
      const std::string newest_job = fmt::format("command=\"job{}\"", ((round + 1) * kJobsOfARound) - 1);
      EXPECT_TRUE(round % kRoundsOfACycle == 2 ||
                  eventually([&] { return contains(rig.scrape().text, newest_job); }));
      if (round % kRoundsOfACycle == 0) rig.daemon->signal(SIGHUP);
    }
  }

  // On the machine as it was at first, and the least of many looks, since polls and writes go on.
  Footprint footprint_at_rest() {
    rig.set_tree(rig.machine);
    std::filesystem::remove_all(rig.root + "/work");
    EXPECT_TRUE(rig.reaches(R"(npu_processes{device="rknpu0"})", 1));
    rig.expect_unharmed();
    EXPECT_TRUE(rig.reaches("npud_followed_logs", 3));  // The probe's, and two of the rounds'.
    // It takes two samples, a second apart.
    EXPECT_TRUE(rig.exceeds(R"(npu_utilization_ratio{device="accel8",quality="measured"})", -1));
    const pid_t pid = rig.daemon->pid();
    const std::string sysfs = rig.root + "/sys/";
    EXPECT_LT(count_descriptors(pid, sysfs), rig.machine.entries().size());
    EXPECT_TRUE(eventually([&] { return count_descriptors(pid, " (deleted)") == 0; }));
    const pid_t web = web_process_of(pid);
    Footprint least{.series = series_in(rig.scrape(), "npu_")};
    int looks = 0;
    eventually([&] {
      least.memory_kib =
          std::min(least.memory_kib, status_figure(pid, "RssAnon") + status_figure(web, "RssAnon"));
      least.descriptors =
          std::min(least.descriptors, count_descriptors_outside(pid, sysfs) + count_descriptors(web));
      least.threads = std::min(least.threads, status_figure(pid, "Threads"));
      if (least.children != 0) least.children = children_of(pid).size() - 1;  // Besides the web process.
      return ++looks >= 100 && least.children == 0;
    });
    std::cout << fmt::format("after {} polls: {} KiB, {} descriptors, {} threads, {} children, {} series\n",
                             polls, least.memory_kib, least.descriptors, least.threads, least.children,
                             least.series.size());
    return least;
  }

  FaultRig rig;
  std::map<std::string, Connection> pollers;
  int64_t polls = 0;  // Those on the collectors' own schedule come on top.
  int round = 0;
  int failures_written = 0;
};

TEST_F(Soak, MemoryDescriptorsThreadsChildrenAndSeriesStayFlat) {
  const char* setting = std::getenv("NPUD_SOAK_POLLS");
  constexpr int64_t kUsualPolls = kSanitized ? 20'000 : 100'000;
  const int64_t wanted = setting == nullptr ? kUsualPolls : parse_integer(setting).value();
  run_until(wanted / 4);
  const Footprint warm = footprint_at_rest();
  run_until(wanted);
  const Footprint last = footprint_at_rest();

  EXPECT_GE(polls, wanted);
  EXPECT_TRUE(kSanitized || last.memory_kib <= warm.memory_kib + kAllowedGrowthKib);
  EXPECT_LE(last.descriptors, warm.descriptors);
  EXPECT_EQ(last.threads, warm.threads);
  EXPECT_EQ(last.children, 0U);
  for (const std::string& series : last.series)
    EXPECT_EQ(std::ranges::count(warm.series, series), 1) << series;

  // The churn reached npud.
  const Scrape scrape = rig.scrape();
  const int cycles = round / kRoundsOfACycle;
  EXPECT_EQ(scrape[R"(npu_events_total{vendor="rockchip",kind="device_lost",device="rknpu0"})"], cycles);
  EXPECT_EQ(scrape[R"(npu_events_total{vendor="intel",kind="device_lost",device="accel8"})"], cycles);
  EXPECT_GE(scrape.sum("npu_events_total{"), failures_written);
  EXPECT_EQ(scrape.sum("npu_profiled_run_duration_seconds_count{"), round);
}

}  // namespace
}  // namespace npud::testing
