#pragma once

#include "analysis/profiles/report.h"
#include "npudctl/terminal/terminal.h"

namespace npud {

std::string render_profile(const ProfileReport& profile, const Terminal& terminal);

}  // namespace npud
