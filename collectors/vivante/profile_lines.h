#pragma once

#include "core/model/profile.h"

// Single lines of a profile. Each may have a foreign prefix.
namespace npud::vivante {

inline constexpr size_t kLongestProfileText = 300;
inline constexpr double kSecondsPerMicrosecond = 1e-6;

struct Operation {
  Layer layer;
  int64_t index = 0;              // Within its layer.
  std::optional<int64_t> number;  // Within its graph.
};

// The number that follows `key`, unless it is negative or absurdly large.
Figure amount_after(std::string_view line, std::string_view key);
std::optional<int64_t> integer_after(std::string_view line, std::string_view key);
// The last figure of "<key>21.00ms or 21609.00us", or the only one of "<key>120 us".
Figure seconds_after(std::string_view line, std::string_view key);
// The leading letters, digits and underscores.
std::string_view leading_identifier(std::string_view text);

// "layer id: 1 layer name:N operation[0]:O target:T."
std::optional<Operation> parse_record_header(std::string_view line);
// "operation[0] type O target T execution time: 5 us", which has no layer id or name.
std::optional<Operation> parse_one_line_record(std::string_view line);

// The hardware's counters over one graph run.
struct Counters {
  Figure total_read_bytes;
  Figure total_write_bytes;
  Figure ddr_read_bytes;
  Figure ddr_write_bytes;
  Figure total_cycles;
  Figure idle_cycles;

  // Whether the line held one.
  bool read(std::string_view line);
  Figure traffic_bytes() const;
  Figures figures() const;
};

// benchmark_model's "count=" lines and its closing "Inference timings".
class BenchmarkTimings {
 public:
  static bool is_closing(std::string_view line);
  bool read(std::string_view line, ProfileSink& sink);
  // Whether this is a closing line with the mean of the "count=" line before, and so has all its digits.
  bool confirms(std::string_view line) const;
  bool is_running() const { return is_running_; }

 private:
  bool is_running_ = false;
  RunSummary latest_;
};

}  // namespace npud::vivante
