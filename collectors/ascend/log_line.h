#pragma once

#include "core/model/log_rules.h"

// The wordings of CANN's output. Views point into the line.
namespace npud::ascend {

// "[ERROR] RUNTIME(12,python3):2025-05-08-09:56:18.522.534 text"
struct StampedLine {
  LogLevel level = LogLevel::kInfo;
  std::string_view module;
  std::string_view pid;
  std::string_view time;
  std::string_view text;

  double seconds() const;  // Good for differences only: there is no time zone.
};

std::optional<StampedLine> parse_stamped_line(std::string_view line);

// What one line says of a failure.
struct Clue {
  enum class Type {
    kNone,
    kTask,    // A task failed, for a reason still to come.
    kCore,    // One for each core that faulted.
    kKernel,  // The kernel that was running.
    kDetail,  // More about the latest core fault.
    kCode,    // Any other line with a code.
    kLinker,
  };

  Type type = Type::kNone;
  std::string identity;  // Of a core or kernel line: the same wherever that line is repeated.
  std::string device;
  std::string_view chip;
  std::string_view report_code;  // EZ9999
  std::string_view result;       // 507035
  bool is_heading = false;       // The message follows on the next line.
  bool is_python = false;        // torch_npu names the result before it prints CANN's report.
  Details details;
};

Clue find_clue(std::string_view text, bool is_stamped);

// What follows the marker, up to any of `ends`; empty without the marker.
std::string_view value_after(std::string_view text, std::string_view marker, std::string_view ends = ", [");

// The aliases by which faults name a chip.
std::string logical_alias(int64_t logical_id);
std::string die_alias(int chip_id, int die_id);

}  // namespace npud::ascend
