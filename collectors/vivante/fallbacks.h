#pragma once

#include "core/model/profile.h"

namespace npud::vivante {

// The operators that one model load left to the CPU. Several messages can tell of the same one.
class FallbackLedger {
 public:
  static bool may_read(std::string_view line);
  void read(std::string_view line, ProfileSink& sink);
  void delegate_created(ProfileSink& sink);
  void graph_created(ProfileSink& sink);
  void run_ended(const Run& run, ProfileSink& sink);

 private:
  struct Load {
    std::vector<LoadFallback> refused;      // By the delegate, so they never reach the runtime.
    std::vector<LoadFallback> lowered;      // By the runtime, so they can be SW records too.
    std::optional<LoadFallback> left_over;  // The delegate's own total.
    uint64_t software_records = 0;
    bool by_delegate = false;
    bool has_run = false;
  };

  bool read_refusal(std::string_view line);
  bool read_replacement(std::string_view line);
  bool read_lowering(std::string_view line);
  void report(ProfileSink& sink);

  Load load_;
  bool reported_ = false;
};

}  // namespace npud::vivante
