#pragma once

#include <string_view>

#include "engine/devices/snapshot.h"

// What must hold of npud's output, whatever the input. Each throws std::logic_error if it does not.
namespace npud::fuzz {

// Inputs are given this, so that it shows where a page takes foreign text for markup.
inline constexpr std::string_view kMarkupProbe = "<probe>";

void require(bool holds, std::string_view promise, std::string_view evidence = "");

// Prometheus's text format with no series twice, and with values that their names allow: finite,
// ratios from 0 to 1, and no negative count or size.
void check_exposition(std::string_view text);
// UTF-8 with no control character but newlines.
void check_plain_text(std::string_view text);

void check_metrics(const Snapshot& snapshot);
// As `npudctl status` and `npudctl events` show them.
void check_status(const Snapshot& snapshot);
void check_events(const std::vector<Event>& events);

}  // namespace npud::fuzz
