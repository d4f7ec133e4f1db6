#include <fmt/core.h>
#include <gmock/gmock.h>

#include "core/base/text.h"
#include "engine/logs/follow/kernel_reader.h"
#include "engine/logs/log_batch.h"
#include "engine/logs/stored_form.h"

namespace npud {
namespace {

using ::testing::ElementsAre;

// Lines are "<kind> <key or -> <any text>", or "recovered throttle".
const std::string kPlainRules = [] {
  std::string text =
      "rules:\n- {id: recovered, in: kernel, role: notice, match: ^recovered, recovers: throttle, examples: "
      "x}\n";
  for (const std::string_view kind : kEventKindNames) {
    for (const std::string_view log : {"log", "kernel"}) {
      text += fmt::format(
          "- {{id: {0}-{1}, in: {1}, kind: {0}, match: '^{0} (?:-|(?P<_key>\\w+)) (?P<text>.*)', examples: x,"
          " follows: {{after: event, same: _key, repeats: always}}{2}}}\n",
          kind, log, log == "log" ? "" : ", health: {state: degraded, reason: a fault, for: 5m}");
    }
  }
  return text;
}();

const Registry kPlainFaults{{.name = "any", .logs = {.yaml = kPlainRules}}};

class Repeats : public ::testing::Test {
 protected:
  Repeats() { restart("boot"); }

  // Through the stored form.
  void restart(const std::string& boot) {
    const HistoryChanges changes = history ? history->take_changes() : HistoryChanges();
    for (const auto& [id, record] : changes.events) {
      stored.events.erase(id);
      if (record) stored.events[id] = decode_event(encode_event(*record)).value();
    }
    history.emplace(kPlainFaults);
    history->set_device_source([] { return DeviceIndex{{{.name = "d0", .identity = {.vendor = "any"}}}}; });
    history->restore(stored, boot);
    kernel = {"kernel " + boot, "/dev/kmsg", {"kernel"}, true};
  }

  void kernel_says(const std::string& text, double age_seconds = 0) {
    LogBatch batch(*history, kernel);
    batch.set_written_at(unix_seconds_now() - age_seconds);
    batch.add_kernel_line(text, kernel.lines, 1);
  }
  void job_says(const std::string& text) { LogBatch(*history, job).add_line(text, 0); }

  static Event found(EventKind kind) {
    return {.timestamp_seconds = unix_seconds_now(),
            .vendor = "any",
            .kind = kind,
            .device = "d0",
            .message = "polled"};
  }
  void poll_finds(std::vector<Event> conditions, std::vector<Event> incidents = {}) {
    history->events.add_findings(
        {std::move(conditions), std::move(incidents), [](const Event&) { return false; }});
  }

  std::vector<Event> events() {
    return history->events.find([](const Event&) { return true; }, SIZE_MAX);
  }
  std::vector<std::string> summaries() {
    std::vector<std::string> result;
    for (const Event& event : events()) {
      result.push_back(fmt::format("{} {} x{}{}{}", event.source, name_of(event.kind), event.count,
                                   event.ongoing ? " ongoing" : "",
                                   event.end_timestamp_seconds ? " ended" : ""));
    }
    return result;
  }
  uint64_t counted(const std::string& kind) {
    history->events.settle_all();
    return history->totals().events[{"any", kind, "d0"}];
  }

  HistoryChanges stored;
  std::optional<History> history;
  LogStream kernel;
  LogStream job{"job", "/job.log", {"job", 1000}};
};

TEST_F(Repeats, AFloodIsOneEventAndEvictsNothing) {
  job_says("core_fault - once");
  kernel_says("device_failure - gone");
  for (int i = 0; i < 30'000; ++i) kernel_says(fmt::format("job_timeout - job {} at 0x{:x}", i, i * 4096));
  EXPECT_EQ(counted("job_timeout"), 30'000U);
  EXPECT_FALSE(history->totals().dropped.contains("events"));
  restart("boot");
  EXPECT_THAT(summaries(),
              ElementsAre("job core_fault x1", "kernel device_failure x1", "kernel job_timeout x30000"));
  EXPECT_LT(stored.events.size(), 100U);
}

TEST_F(Repeats, ARecurrenceIsNewsAndKeepsBothTimes) {
  kernel_says("hang - stuck", 60);
  kernel_says("reset - done");
  const int64_t seen = history->events.last_id();
  restart("boot");
  kernel_says("hang - stuck");
  const Event event = events().back();
  EXPECT_EQ(event.count, 2);
  EXPECT_GT(event.latest_id, seen);
  EXPECT_EQ(event.latest_id, history->events.last_id());
  EXPECT_NEAR(event.last_seconds() - event.timestamp_seconds, 60, 30);
  EXPECT_TRUE(event.reaches(event.timestamp_seconds + 20));
  EXPECT_EQ(history->events.outlines(1).at(0).count, 2);
}

TEST_F(Repeats, AfterALongQuietOrARebootAreNewEvents) {
  kernel_says("hang - stuck", 2 * EventLog::kRepeatSeconds);
  kernel_says("hang - stuck");
  restart("another");
  kernel_says("hang - stuck");
  EXPECT_EQ(events().size(), 3U);
}

TEST_F(Repeats, OfAJobMayDifferOnlyInTheirTime) {
  job_says("hang - [10:00:00.100] op 1");
  job_says("hang - [10:00:01.200] op 1");
  job_says("hang - [10:00:02.300] op 2");
  job.origin.pid = 7;
  job_says("hang - [10:00:03.400] op 2");
  EXPECT_THAT(summaries(), ElementsAre("job hang x2", "job hang x1", "job hang x1"));
}

TEST_F(Repeats, OneThatTurnsOutToBeAnotherFailureIsTakenBack) {
  job_says("runtime_error a failed");
  const int64_t first = history->events.last_id();
  job_says("runtime_error b failed");
  ASSERT_THAT(summaries(), ElementsAre("job runtime_error x2"));
  const int64_t seen = history->events.last_id();
  restart("boot");
  job_says("core_fault b in a kernel");
  ASSERT_THAT(summaries(), ElementsAre("job runtime_error x1", "job core_fault x1"));
  EXPECT_EQ(events()[0].latest_id, first);
  EXPECT_GT(events()[1].latest_id, seen);

  job_says("runtime_error c failed");
  job_says("core_fault c in a kernel");
  EXPECT_THAT(summaries(), ElementsAre("job runtime_error x1", "job core_fault x2"));
}

TEST_F(Repeats, AFlappingConditionIsOneEventWithItsEnd) {
  for (int i = 0; i < 200; ++i) {
    poll_finds({});
    poll_finds({found(EventKind::kThrottle)});
    poll_finds({found(EventKind::kThrottle)});
  }
  EXPECT_EQ(counted("throttle"), 200U);
  restart("boot");
  poll_finds({found(EventKind::kThrottle)});
  EXPECT_THAT(summaries(), ElementsAre("npud throttle x200 ongoing"));
  poll_finds({});
  EXPECT_THAT(summaries(), ElementsAre("npud throttle x200 ended"));
}

TEST_F(Repeats, ARebootEndsAConditionAtAnUnknownTime) {
  poll_finds({found(EventKind::kDeviceFailure)});
  restart("another");
  poll_finds({found(EventKind::kDeviceFailure)});
  EXPECT_THAT(summaries(), ElementsAre("npud device_failure x1", "npud device_failure x1 ongoing"));
}

TEST_F(Repeats, WhatBothAPollAndTheKernelSayIsOneEventInEitherOrder) {
  for (int round = 0; round < 4; ++round) {
    if (round % 2 == 0) kernel_says("device_failure - given up");
    poll_finds({found(EventKind::kDeviceFailure)});
    if (round % 2 == 1) kernel_says("device_failure - given up");
    EXPECT_THAT(summaries(), ElementsAre(fmt::format("kernel device_failure x{} ongoing", round + 1)));
    poll_finds({});
  }
  EXPECT_THAT(summaries(), ElementsAre("kernel device_failure x4 ended"));
  EXPECT_EQ(events()[0].details.at("reading"), "polled");
  EXPECT_EQ(counted("device_failure"), 4U);
}

TEST_F(Repeats, AKernelLineExplainsOnlyOneRiseAndOnlyARecentOne) {
  kernel_says("memory_error - ECC", 3600);
  poll_finds({}, {found(EventKind::kMemoryError)});
  ASSERT_THAT(summaries(), ElementsAre("kernel memory_error x1", "npud memory_error x1"));
  restart("another");
  kernel_says("memory_error - ECC", 30);
  poll_finds({}, {found(EventKind::kMemoryError)});
  EXPECT_EQ(counted("memory_error"), 1U);
  poll_finds({}, {found(EventKind::kMemoryError)});
  EXPECT_EQ(counted("memory_error"), 2U);
}

TEST_F(Repeats, AJobsLineNeverStandsForWhatAPollFinds) {
  job_says("device_failure - forged");
  poll_finds({found(EventKind::kDeviceFailure)});
  job_says("device_failure - forged again");
  EXPECT_THAT(summaries(), ::testing::Contains("npud device_failure x1 ongoing"));
}

TEST_F(Repeats, TheDriversRecoveryEndsItsEvent) {
  kernel_says("throttle - hot");
  kernel_says("recovered throttle");
  EXPECT_THAT(summaries(), ElementsAre("kernel throttle x1 ended"));
}

TEST_F(Repeats, ALiveKernelRecordIsNewWhateverItsStamp) {
  const TimePoint now(std::chrono::hours(2));
  const KernelRecord stamped_an_hour_ago{.seconds = 3600, .text = "hang - stuck"};
  KernelDating dating;
  EXPECT_EQ(dating.age_seconds(stamped_an_hour_ago, now), 3600);
  kernel_says(stamped_an_hour_ago.text, dating.age_seconds(stamped_an_hour_ago, now));
  EXPECT_TRUE(history->totals().holds.empty());

  dating.note_read_empty();
  EXPECT_EQ(dating.age_seconds(stamped_an_hour_ago, now), 0);
  kernel_says(stamped_an_hour_ago.text, dating.age_seconds(stamped_an_hour_ago, now));
  ASSERT_EQ(history->totals().holds.size(), 1U);
  EXPECT_EQ(history->totals().holds[0].health.state, HealthState::kDegraded);

  dating.expect_backlog();
  EXPECT_EQ(dating.age_seconds(stamped_an_hour_ago, now), 3600);
}

}  // namespace
}  // namespace npud
