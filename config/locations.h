#pragma once

#include <string>

#include "core/base/result.h"

// Where the daemon keeps things unless told otherwise: the system's places for root, else the
// user's XDG directories.
namespace npud {

inline constexpr const char* kSystemSocket = "/run/npud/npud.sock";

std::string default_socket();
std::string default_state_folder();

// The value of --path.rootfs as an absolute path, if it is a folder.
Result<std::string> resolve_rootfs(const std::string& path);

}  // namespace npud
