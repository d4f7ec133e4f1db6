#pragma once

#include <array>
#include <map>
#include <string>
#include <vector>

#include "core/base/time.h"
#include "core/model/log_rules.h"

namespace npud {

struct LabelledCount {
  std::array<std::string, 3> labels;  // The vendor, then the metric's other two.
  uint64_t count = 0;
};

// The series whose labels come from log text. Their number is limited, and idle ones expire.
class LogCounters {
 public:
  static constexpr size_t kSeriesLimit = 3000;

  LogCounters() = default;
  LogCounters(const LogCounters&) = delete;
  LogCounters& operator=(const LogCounters&) = delete;

  // These return false if there was no room for a new series.
  bool count_line(const std::string& vendor, std::string_view component, LogLevel level, TimePoint now);
  bool count_code(const std::string& vendor, const std::string& code, const std::string& name, TimePoint now);
  void expire(TimePoint now);

  std::vector<LabelledCount> lines() const;
  std::vector<LabelledCount> codes() const;

 private:
  struct Series {
    uint64_t count = 0;
    TimePoint last_change;
  };
  using Levels = std::array<Series, kLogLevelNames.size()>;

  // A short cut into lines_, whose search took a fifth of a line's time.
  struct Recent {
    std::string_view vendor;
    std::string_view component;
    Levels* levels = nullptr;
  };

  Recent& recent_for(std::string_view component);
  bool raise(Series& series, TimePoint now);

  std::map<std::string, std::map<std::string, Levels, std::less<>>> lines_;
  std::map<std::array<std::string, 3>, Series> codes_;
  std::array<Recent, 127> recent_{};
  size_t series_ = 0;
};

}  // namespace npud
