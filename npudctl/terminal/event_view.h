#pragma once

#include <nlohmann/json_fwd.hpp>

#include "npudctl/terminal/terminal.h"

namespace npud {

// A heading line, then all that is known: meaning, log text, place and files.
std::string render_event(const nlohmann::json& event, const Terminal& terminal);
// One row each, for status.
std::string render_event_table(const nlohmann::json& events, const Terminal& terminal);

std::string render_artifacts(const nlohmann::json& artifacts, bool with_parts, const Terminal& terminal);

int64_t event_count(const nlohmann::json& event);
double event_last_seconds(const nlohmann::json& event);
// "hang", "job_timeout x12", "throttle (ended)"
std::string event_kind(const nlohmann::json& event);
std::string event_subject(const nlohmann::json& event);
std::string event_code(const nlohmann::json& event);
std::string event_process(const nlohmann::json& event);

}  // namespace npud
