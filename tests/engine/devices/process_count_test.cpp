#include <gtest/gtest.h>

#include "engine/devices/reading_store.h"

namespace npud {
namespace {

// Two vendors with a device each, and a scan that found no holder.
class ProcessCounts : public ::testing::Test {
 protected:
  static constexpr size_t kScanner = 2;

  ProcessCounts() {
    for (size_t i = 0; i <= kScanner; ++i) {
      readings.configure(i, {.interval = std::chrono::minutes(1), .timeout = std::chrono::minutes(1)});
    }
    record(0, report_of("x0"));
    record(1, report_of("y0"));
    scan({});
  }

  static Report report_of(const std::string& name) {
    Report report;
    report.devices.push_back({.name = name, .nodes = {"/dev/" + name}});
    return report;
  }
  void record(size_t collector, Report report) {
    readings.record(collector, std::move(report), {}, std::nullopt);
  }
  void fail(size_t collector) {
    Report report;
    report.failure = Error{ErrorKind::kTool, "it broke"};
    record(collector, report);
  }
  void scan(std::vector<ProcessInfo> holders) {
    record(kScanner, {.scan = ProcessScan{{"/dev/x0", "/dev/y0", "/dev/all"}, std::move(holders)}});
  }
  Figures counts() const { return readings.snapshot().process_counts; }

  ReadingStore readings{
      Registry{{.name = "x"}, {.name = "y"}, {.name = "processes", .scans_processes = true}}};
};

TEST_F(ProcessCounts, AnUnattributedUseHidesOnlyItsVendorsZeroes) {
  EXPECT_EQ(counts(), (Figures{{"x0", 0}, {"y0", 0}}));
  Report report = report_of("x0");
  report.unattributed.push_back({7, "job"});
  record(0, report);
  EXPECT_EQ(counts(), (Figures{{"y0", 0}}));
}

TEST_F(ProcessCounts, SoDoesAHolderOfASharedNodeUntilItIsPlaced) {
  Report report = report_of("x0");
  report.devices.push_back({.name = "x1", .nodes = {"/dev/x0"}, .bystanders = {7}});
  report.shared_nodes = {"/dev/all"};
  record(0, report);
  scan({{.pid = 7, .nodes = {{"/dev/all"}}}});
  EXPECT_EQ(counts(), (Figures{{"y0", 0}}));
  scan({{.pid = 7, .nodes = {{"/dev/all"}, {"/dev/x0"}}}});
  EXPECT_EQ(counts(), (Figures{{"x0", 1}, {"x1", 0}, {"y0", 0}}));
}

TEST_F(ProcessCounts, AFailedScanGivesNoZero) {
  fail(kScanner);
  EXPECT_TRUE(counts().empty());
}

TEST_F(ProcessCounts, ReportedProcessesDoNotOutliveAFailedPoll) {
  Report report = report_of("x0");
  report.devices[0].processes.push_back({7, "placed"});
  report.unattributed.push_back({8, "unplaced"});
  record(0, report);
  EXPECT_EQ(readings.snapshot().processes.size(), 2U);
  fail(0);
  EXPECT_TRUE(readings.snapshot().processes.empty());
}

}  // namespace
}  // namespace npud
