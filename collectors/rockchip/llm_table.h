#pragma once

#include "core/model/profile.h"

namespace npud::rockchip {

// The table that RKLLM prints after each answer. It has no operators, so it gives figures and no run.
class LlmTable {
 public:
  void read_line(std::string_view line, ProfileSink& sink);
  bool awaits_bare_lines() const { return bare_lines_left_ > 0; }

  // Whether a table has begun, and its last stage has not come.
  bool is_open() const { return is_open_; }
  // For a line with no end: whether it is a stage's row without the two decimals of its last cell.
  static bool is_cut_row(std::string_view line);

 private:
  struct StageSum {
    uint64_t answers = 0;
    double seconds = 0;
    double tokens = 0;
  };

  void read_stage(const std::vector<std::string_view>& cells, ProfileSink& sink);
  void read_message(std::string_view message, ProfileSink& sink);

  std::map<std::string, StageSum> sums_;
  std::string model_file_;
  bool is_open_ = false;
  int bare_lines_left_ = 0;  // After a header that was pasted without its prefix.
  Figure memory_unit_;       // In bytes, between a memory heading and its value.
};

}  // namespace npud::rockchip
