#include "engine/logs/follow/kernel_reader.h"
#include "tests/engine/logs/follower_rig.h"

namespace npud {
namespace {

TEST(LineCleaning, WrappingsAndColoursGo) {
  for (const char* raw :
       {"E RKNN: oops\r", "\x1b[m\x1b[1;31mE RKNN:\x1b[0m oops",
        "2026-03-01T10:00:00.123456789Z stderr F E RKNN: oops",
        R"({"log":"\u001b[31mE RKNN: oops\r\n","stream":"stdout","time":"2026-03-01T10:00:00Z"})",
        R"({"log":"E RKNN: oops\n","stream":"stdout","time":"2026-03-01T10:00:00Z"})",
        "Mar  1 10:00:00 board app[12]: E RKNN: oops", "2026-03-01T10:00:00+0100 board app[12]: E RKNN: oops",
        "03-01 10:00:00.123  1200  1230 E RKNN    : oops",
        "2026-03-01 10:00:00.123 12-34/com.app E/RKNN: oops"}) {
    EXPECT_EQ(LineCleaner().clean(raw), "E RKNN: oops") << raw;
  }
  for (const char* kept : {"2026-03-01 10:00:00,123 INFO [compiler] x: y", "{\"log\":\"cut", "2026-03-01T"}) {
    EXPECT_EQ(LineCleaner().clean(kept), kept);
  }
}

TEST(LineCleaning, ALineThatARuntimeSplitIsJoined) {
  LineCleaner cleaner;
  EXPECT_FALSE(cleaner.clean("2026-03-01T10:00:00Z stdout P one "));
  EXPECT_EQ(cleaner.clean("2026-03-01T10:00:00Z stdout F line"), "one line");
}

TEST(LineCleaning, DockersRecordsAreReadAsJson) {
  LineCleaner cleaner;
  EXPECT_FALSE(cleaner.clean(R"({"log":"one ","stream":"stdout","time":"t"})"));
  EXPECT_EQ(cleaner.clean(R"({"log":"line\n","stream":"stdout","time":"t"})"), "one line");
  EXPECT_EQ(cleaner.clean(R"({"log":"\"a\" \u003c \\n\n","stream":"stdout","time":"t"})"), R"("a" < \n)");
  const std::string_view cut = R"({"log":"line\n","stream":"stdout","time":"t)";
  EXPECT_EQ(cleaner.clean(cut), cut);
}

TEST(EventHistory, AnnouncesOnlyTheFirstChangeSinceTheLastWereTaken) {
  FollowerRig rig;
  rig.append("app.log", "");
  rig.poll();
  rig.commit();
  int announced = 0;
  rig.history->checkpoints.on_change([&] { ++announced; });
  rig.poll();
  EXPECT_FALSE(rig.history->checkpoints.has_changes());

  rig.append("app.log", "\n");
  rig.poll();
  EXPECT_EQ(announced, 1);
  EXPECT_TRUE(rig.history->checkpoints.has_changes());
  EXPECT_FALSE(rig.history->checkpoints.has_urgent_changes());
  rig.history->events.add({});
  EXPECT_EQ(announced, 1);
  EXPECT_TRUE(rig.history->checkpoints.has_urgent_changes());

  rig.commit();
  rig.history->events.add({});
  EXPECT_EQ(announced, 2);
}

class FullHistory : public ::testing::Test {
 protected:
  // None repeats another.
  void add(int count, std::optional<uint32_t> owner, EventKind kind) {
    for (int i = 0; i < count; ++i) history.events.add({.kind = kind, .pid = ++pid, .owner = owner});
  }
  size_t held(std::optional<uint32_t> owner, EventKind kind) {
    const auto is_one = [&](const Event& event) { return event.owner == owner && event.kind == kind; };
    return history.events.find_ids(is_one, SIZE_MAX).size();
  }

  History history{kEveryLine};
  int pid = 0;
};

TEST_F(FullHistory, EvictsTheCommonestSortFirst) {
  add(1, {}, EventKind::kDeviceFailure);
  add(1, 1, EventKind::kCoreFault);
  add(50, 1, EventKind::kHang);
  add(12'000, {}, EventKind::kJobTimeout);
  EXPECT_EQ(held({}, EventKind::kJobTimeout), 9948U);
  add(12'000, 1, EventKind::kRuntimeError);
  EXPECT_EQ(held({}, EventKind::kDeviceFailure), 1U);
  EXPECT_EQ(held(1, EventKind::kCoreFault), 1U);
  EXPECT_EQ(held(1, EventKind::kHang), 50U);
  EXPECT_EQ(held({}, EventKind::kJobTimeout), 4974U);
  EXPECT_EQ(history.totals().dropped.at("events"), 14'052U);
}

TEST_F(FullHistory, AUserWithManySortsPushesOutOnlyTheirOwn) {
  add(900, {}, EventKind::kReset);
  add(900, 1, EventKind::kHang);
  for (int i = 0; i < 9000; ++i) history.events.add({.vendor = std::to_string(i % 50), .pid = i, .owner = 2});
  EXPECT_EQ(held({}, EventKind::kReset), 900U);
  EXPECT_EQ(held(1, EventKind::kHang), 900U);
  EXPECT_EQ(held(2, EventKind::kRuntimeError), 8200U);
}

TEST(LogSeries, AreLimitedAndExpireWhenIdle) {
  const std::string vendor = "v";
  LogCounters counters;
  const TimePoint start;
  LineTally many;
  for (size_t i = 0; i < LogCounters::kSeriesLimit; ++i)
    many.count(vendor, std::to_string(i), LogLevel::kInfo);
  counters.count_lines(many, start);
  counters.count_code(vendor, "1", "new", start);
  EXPECT_EQ(std::pair(counters.lines().size(), counters.codes().size()),
            std::pair(LogCounters::kSeriesLimit, size_t{0}));
  LineTally one;
  one.count(vendor, "7", LogLevel::kInfo);
  counters.count_lines(one, start + std::chrono::minutes(30));
  counters.expire(start + std::chrono::minutes(61));
  ASSERT_EQ(counters.lines().size(), 1U);
  EXPECT_EQ(counters.lines()[0].count, 2U);
  counters.count_code(vendor, "1", "new", start);
  EXPECT_EQ(counters.codes().size(), 1U);
  EXPECT_EQ(counters.dropped().at("log_series"), 1U);
}

TEST(LogSeries, AlikeNamesStayApartAndStartAnewAfterExpiry) {
  const std::array<std::string, 2> vendors{"v", "w"};
  LineTally tally;
  for (int round = 0; round < 3; ++round) {
    for (const char* component : {"A1_B1", "A2_B1", ""}) tally.count(vendors[0], component, LogLevel::kInfo);
    tally.count(vendors[1], "A2_B1", LogLevel::kInfo);
  }
  LogCounters counters;
  const TimePoint start;
  for (const TimePoint now : {start, start + std::chrono::hours(2)}) {
    counters.expire(now);
    counters.count_lines(tally, now);
    ASSERT_EQ(counters.lines().size(), 4U);
    for (const LabelledCount& series : counters.lines()) EXPECT_EQ(series.count, 3U);
  }
}

TEST(KernelRecords, AreParsedAndUnescaped) {
  const auto record = parse_kernel_record("3,812,5250000,-,caller=T12;a\\x09b; c");
  EXPECT_EQ(record->sequence, 812);
  EXPECT_EQ(record->seconds, 5.25);
  EXPECT_EQ(record->text, "a\tb; c");
  EXPECT_EQ(parse_kernel_record("14,1,1,-;from a program")->facility, 1);
  for (const char* other : {"", " DEVICE=+pci:0000:01:00.0", "1,2;x", "a,b,c;x"})
    EXPECT_FALSE(parse_kernel_record(other)) << other;
}

}  // namespace
}  // namespace npud
