#pragma once

#include "analysis/profiles/report.h"

// A profile for other programs.
namespace npud {

// A header, then one row for each layer.
std::string profile_csv(const ProfileReport& profile);
// In Chrome's trace event format.
std::string profile_trace(const ProfileReport& profile);

}  // namespace npud
