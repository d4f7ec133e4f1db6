#pragma once

#include <nlohmann/json_fwd.hpp>
#include <string>

// How the program of a debug run ended, which its output alone does not show.
namespace npud {

// In a debug run's folder.
inline constexpr const char* kRunOutputName = "output.log";
inline constexpr const char* kRunReportName = "report.json";

// Gives the profile a doubt unless the report is that of a program which ended well, with no event.
void add_run_outcome(const nlohmann::json& report, nlohmann::json& profile);

}  // namespace npud
