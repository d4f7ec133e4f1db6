#include <atomic>
#include <thread>

#include "tests/faults/fault_rig.h"
#include "tests/support/footprint.h"

namespace npud::testing {
namespace {

TEST(Reloads, DuringScrapesCutNoneShortAndResetNoCounter) {
  FaultRig rig;
  rig.start_healthy();
  append_file(rig.logs + "/app.log", component_line("SYN_API"));
  ASSERT_TRUE(rig.reaches(lines_of("SYN_API"), 1));
  const double devices = rig.scrape().sum("npu_present{");

  std::atomic<bool> done = false;
  std::atomic<int> scrapes = 0;
  const auto scrape_on = [&] {
    Connection scraper(rig.port);
    for (Figure busy = 0; !done && !::testing::Test::HasFailure(); ++scrapes) {
      const Scrape scrape{scraper.request("GET", "/metrics").body};
      const Figure before = std::exchange(busy, scrape[R"(npu_busy_seconds_total{device="rknpu0"})"]);
      EXPECT_GE(busy, before);
      EXPECT_EQ(scrape.sum("npu_present{"), devices);
      EXPECT_EQ(scrape[lines_of("SYN_API")], 1);
    }
  };
  std::array scrapers{std::thread(scrape_on), std::thread(scrape_on)};
  for (int i = 0; (i < 60 || scrapes < 60) && !::testing::Test::HasFailure(); ++i) {
    const bool is_valid = i % 3 != 0;
    const std::string interval = is_valid ? fmt::format("{}ms", 20 + i) : "soon";
    rig.configure(rig.configuration({{"rockchip", "timeout: 1m, interval: " + interval}}));
    rig.daemon->signal(SIGHUP);
    EXPECT_EQ(Connection(rig.socket).request("POST", "/v1/reload").status, is_valid ? 200 : 422);
  }
  done = true;
  for (std::thread& scraper : scrapers) scraper.join();
  rig.expect_recovered();
}

// The moments spread from before main() to well after the first polls, whatever the machine's speed.
TEST(Sigterm, AtAnyMomentEndsCleanlyAndEachEventIsKeptOnce) {
  FaultRig rig;
  const TimePoint began = Clock::now();
  rig.launch();
  const Duration start_up = Clock::now() - began;
  rig.note_healthy();
  ASSERT_EQ(rig.stop(SIGTERM), 0);

  constexpr int kRounds = 30;
  for (int round = 0; round < kRounds; ++round) {
    append_file(rig.logs + "/app.log", failure_line(round));
    Process daemon({rig.arguments()});
    std::this_thread::sleep_for(2 * start_up * round * round / (kRounds * kRounds));
    const bool had_begun = !daemon.err().empty();
    daemon.signal(SIGTERM);
    const int status = daemon.wait();
    // Until it has made something to tidy up, the signal's default action serves.
    EXPECT_TRUE(status == 0 || (status == 128 + SIGTERM && !had_begun)) << status << "\n" << daemon.err();
    EXPECT_FALSE(std::filesystem::exists(rig.socket)) << daemon.err();
    EXPECT_THAT(daemon.err(), Not(HasSubstr("damaged")));
  }

  rig.launch();
  rig.expect_recovered();
  const std::string events = Connection(rig.socket).request("GET", "/v1/events?limit=1000").body;
  for (int round = 0; round < kRounds; ++round)
    EXPECT_EQ(occurrences(events, fmt::format("op id: {},", round)), 1U) << round;
}

TEST(Sigterm, AmidHangsAndOpenRequestsLeavesNothingBehind) {
  FaultRig rig({{"ascend", "interval: 50ms, timeout: 1h"}, {"rockchip", "interval: 50ms, timeout: 1h"}});
  rig.start_healthy();
  rig.set_faults({"npu-smi-hang", "block:" + kBoardLoadFile});
  pid_t tool = 0;
  ASSERT_TRUE(eventually([&] {
    for (const pid_t child : children_of(rig.daemon->pid())) {
      if (members_of_session(child).size() > 1) tool = child;  // The script and its `sleep`.
    }
    return tool != 0;
  }));
  Connection unfinished(rig.port);
  unfinished.send("GET /metr");
  Connection unanswered(rig.socket);
  unanswered.send("POST /v1/collectors/ascend/poll HTTP/1.1\r\n\r\n");
  rig.daemon->signal(SIGHUP);

  EXPECT_EQ(rig.stop(SIGTERM), 0);
  EXPECT_FALSE(std::filesystem::exists(rig.socket));
  EXPECT_TRUE(eventually([&] { return members_of_session(tool).empty(); }));
}

}  // namespace
}  // namespace npud::testing
