#pragma once

#include "engine/api/replies.h"
#include "npudctl/terminal/table.h"
#include "npudctl/terminal/terminal.h"

namespace npud {

// A status as `npudctl status` prints it.
std::string render_status(const Status& status, const Terminal& terminal, bool caller_is_root);

// Why a source of devices fails. All else follows from these, so they come first.
std::vector<Cell> source_failures(const Status& status);
// What is missing or in trouble, a sentence each, starting with those.
std::vector<Cell> status_remarks(const Status& status);
std::vector<Cell> device_remarks(const ShownDevice& device);
// What stands in place of an empty device table.
std::string render_no_devices(const Status& status, const Terminal& terminal);

}  // namespace npud
