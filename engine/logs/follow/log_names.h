#pragma once

#include <string>
#include <string_view>

namespace npud {

// "app.log" for "app.log.1", "app.1.log", "app.log-20260301" and "app.log.old"; else the name itself.
std::string name_before_rotation(std::string_view name);
// The same, and for "app-20260301.log" and "app.2026-03-01.log" too. Separate runs are named so as
// well, so this only says whose content to compare.
std::string name_before_copying(std::string_view name);

bool is_compressed(std::string_view name);
// For folders that nobody configured, which can hold anything.
bool looks_like_a_log(std::string_view name);
bool has_wildcard(std::string_view path);

}  // namespace npud
