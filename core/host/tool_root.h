#pragma once

#include <string>

#include "core/base/result.h"

// --tools.chroot: in a container, a vendor's tool needs the host's loader, libraries, /dev and /etc,
// and so runs with the host's tree as its root. Like the right to do so, this holds for the whole process.
namespace npud {

// Before any collector starts. "/" switches it off. Fails without the right to change the root.
MaybeError set_tool_root(std::string root);

// Empty if tools run in this program's own root.
const std::string& tool_root();

// The file that `path` names for a process whose root is `root`, as a path for this one: absolute links
// and ".." stay inside.
Result<std::string> resolve_inside(const std::string& root, const std::string& path);

}  // namespace npud
