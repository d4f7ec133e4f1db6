#pragma once

#include <array>
#include <map>
#include <mutex>
#include <string>
#include <vector>

#include "core/base/time.h"
#include "core/model/log_rules.h"

namespace npud {

struct LabelledCount {
  std::array<std::string, 3> labels;  // The vendor, then the metric's other two.
  uint64_t count = 0;
};

// One portion's lines, counted without a lock.
class LineTally {
 public:
  struct Entry {
    const std::string* vendor = nullptr;
    std::string component;
    std::array<uint64_t, kLogLevelNames.size()> by_level{};
  };

  // The vendor's name must outlast the tally.
  void count(const std::string& vendor, std::string_view component, LogLevel level);
  const std::vector<Entry>& entries() const { return entries_; }

 private:
  std::vector<Entry> entries_;
  std::array<uint16_t, 127> likely_entry_{};  // A search for each line took a fifth of its time.
};

// The series whose labels come from log text, and what was dropped at a limit. The number of series is
// limited, and idle ones expire. Any thread may use it.
class LogCounters {
 public:
  static constexpr size_t kSeriesLimit = 3000;

  void count_lines(const LineTally& tally, TimePoint now);
  void count_code(const std::string& vendor, const std::string& code, const std::string& name, TimePoint now);
  void count_dropped(const std::string& reason, uint64_t count = 1);
  void expire(TimePoint now);

  std::vector<LabelledCount> lines() const { return list(lines_); }
  std::vector<LabelledCount> codes() const { return list(codes_); }
  std::map<std::string, uint64_t> dropped() const;

 private:
  struct Series {
    uint64_t count = 0;
    TimePoint last_change;
  };
  using Family = std::map<std::array<std::string, 3>, Series>;

  void raise(Family& family, const Family::key_type& labels, uint64_t count, TimePoint now);
  std::vector<LabelledCount> list(const Family& family) const;

  mutable std::mutex mutex_;
  Family lines_;
  Family codes_;
  std::map<std::string, uint64_t> dropped_;
};

}  // namespace npud
