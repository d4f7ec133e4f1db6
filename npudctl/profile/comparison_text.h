#pragma once

#include "analysis/profiles/comparison.h"
#include "npudctl/terminal/terminal.h"

namespace npud {

std::string render_comparison(const ProfileComparison& comparison, const Terminal& terminal);

}  // namespace npud
