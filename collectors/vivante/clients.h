#pragma once

#include <map>
#include <optional>
#include <string>
#include <vector>

#include "core/host/host.h"
#include "core/model/collector.h"

// Who has the driver open. It serves graphics too, and does not say which engine a process uses.
namespace npud::vivante {

struct Holders {
  std::map<int, ProcessUse> clients;   // As the driver lists them.
  std::map<int, int64_t> start_ticks;  // Of every client and holder; 0 where the scan lacks it.
  MaybeError unlisted;                 // Why nobody can say who they are.
};

Holders read_holders(const PollContext& context, const std::string& status_folder);

// The variables that switch on a profiler.
std::vector<std::string> profiling_variables();

// Why zeroing the cycle counters now could spoil somebody's profile; nothing if it cannot.
std::optional<Gap> find_profiling_risk(Host& host, const Holders& holders);

// Sorts holders into the device's processes and bystanders.
class HolderSorter {
 public:
  void sort(Host& host, const Holders& holders, DeviceReading& device);

 private:
  struct Verdict {
    int64_t start_ticks = 0;
    TimePoint expiry;
    bool bystander = false;
  };

  std::map<int, Verdict> verdicts_;  // Of the latest poll's holders only.
};

}  // namespace npud::vivante
