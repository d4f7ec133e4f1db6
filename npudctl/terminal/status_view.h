#pragma once

#include <nlohmann/json_fwd.hpp>

#include "npudctl/terminal/table.h"
#include "npudctl/terminal/terminal.h"

namespace npud {

// A status document as `npudctl status` prints it.
std::string render_status(const nlohmann::json& status, const Terminal& terminal, bool caller_is_root);

// Why a source of devices fails. All else follows from these, so they come first.
std::vector<Cell> source_failures(const nlohmann::json& status);
// What is missing or in trouble, a sentence each, starting with those.
std::vector<Cell> status_remarks(const nlohmann::json& status);
std::vector<Cell> device_remarks(const nlohmann::json& device);
// What stands in place of an empty device table.
std::string render_no_devices(const nlohmann::json& status, const Terminal& terminal);

}  // namespace npud
