#pragma once

#include <nlohmann/json_fwd.hpp>

#include "core/model/collector_spec.h"
#include "npudctl/client.h"
#include "npudctl/terminal/terminal.h"

namespace npud {

struct FinishedRun {
  const CollectorSpec& vendor;
  std::string folder;
  std::string output_log;
  std::string source;
  double start_seconds = 0;
  int exit_status = 0;
};

// The run's profile, events and artifacts, read from its folder. A daemon adds the kernel's events.
nlohmann::json gather_run_report(const FinishedRun& run, const Client& daemon);

std::string render_run_report(const nlohmann::json& report, const Terminal& terminal);

}  // namespace npud
