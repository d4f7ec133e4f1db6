#pragma once

#include "core/host/linux_host.h"
#include "core/model/collector_spec.h"
#include "tests/sim/machine.h"
#include "tests/support/files.h"

namespace npud::testing {

// The real Host on a temporary tree, with a clock that the test moves and reads that it can fail.
class TestHost : public LinuxHost {
 public:
  using LinuxHost::LinuxHost;

  Result<std::string> read(const std::string& path) override;
  Result<std::vector<std::string>> list(const std::string& path) override;
  TimePoint now() override { return time; }
  Result<ToolOutput> run(const ToolCommand& command) override;
  std::optional<Duration> cpu_time(int /*pid*/) override { return cpu_time_of_each_process; }

  // Whether any file whose path ends so was read.
  bool has_read(std::string_view ending) const;

  TimePoint time = TimePoint(std::chrono::hours(1));
  std::optional<Duration> cpu_time_of_each_process;
  std::map<std::string, int> errno_by_prefix;
  std::vector<std::string> reads;
  std::vector<std::string> runs;  // Such as "npu-smi info".

 private:
  MaybeError injected(const std::string& path) const;
};

// One collector on a tree that the test may change between polls.
class CollectorRig {
 public:
  explicit CollectorRig(const CollectorSpec& spec, sim::Tree start = {});

  // Writes the tree, moves the clock by the collector's interval, and polls.
  Report poll();
  // For a poll that must give exactly one device.
  DeviceReading poll_device();

  TempFolder root;
  sim::Tree tree;
  Options options;
  ProcessScan scan;
  ProcessQuery query;
  Duration interval;
  Duration timeout;
  Deadline deadline;
  TestHost host{root.path(), deadline};

 private:
  sim::TreeWriter writer_{root.path()};
  std::unique_ptr<Collector> collector_;
};

}  // namespace npud::testing
