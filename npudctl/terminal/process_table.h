#pragma once

#include "engine/api/replies.h"
#include "npudctl/terminal/terminal.h"

namespace npud {

std::string render_process_table(const std::vector<ShownProcess>& processes, const Terminal& terminal);

std::string workload_text(const Workload& workload);

}  // namespace npud
