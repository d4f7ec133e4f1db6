#include "core/host/tool_root.h"

#include <linux/capability.h>
#include <sys/syscall.h>
#include <unistd.h>

#include <array>
#include <cerrno>
#include <climits>
#include <vector>

#include "core/base/text.h"

namespace npud {
namespace {

constexpr int kMostLinksInAPath = 40;  // As in Linux.

std::string& chosen_tool_root() {
  static auto* const root = new std::string;  // Never freed: a stuck collector's thread outlives main.
  return *root;
}

bool may_change_root() {
  __user_cap_header_struct header{_LINUX_CAPABILITY_VERSION_3, 0};
  std::array<__user_cap_data_struct, _LINUX_CAPABILITY_U32S_3> sets{};
  return ::syscall(SYS_capget, &header, sets.data()) == 0 &&
         (sets[CAP_TO_INDEX(CAP_SYS_CHROOT)].effective & CAP_TO_MASK(CAP_SYS_CHROOT)) != 0;
}

}  // namespace

MaybeError set_tool_root(std::string root) {
  while (root.ends_with('/')) root.pop_back();
  if (!root.empty() && !may_change_root()) {
    return Error{ErrorKind::kPermission,
                 "--tools.chroot needs the capability CAP_SYS_CHROOT to run tools inside " + root, EPERM};
  }
  chosen_tool_root() = std::move(root);
  return std::nullopt;
}

const std::string& tool_root() {
  return chosen_tool_root();
}

Result<std::string> resolve_inside(const std::string& root, const std::string& path) {
  std::vector<std::string> names;  // Still to go, the next one last.
  const auto push_names = [&names](std::string_view text) {
    const auto parts = split_words(text, "/");
    names.insert(names.end(), parts.rbegin(), parts.rend());
  };
  push_names(path);
  std::string reached;
  for (int links = 0; !names.empty();) {
    const std::string name = std::move(names.back());
    names.pop_back();
    if (name == ".." && !reached.empty()) reached.erase(reached.rfind('/'));
    if (name == "." || name == "..") continue;

    std::array<char, PATH_MAX> target;
    const ssize_t length = ::readlink((root + reached + "/" + name).c_str(), target.data(), target.size());
    if (length < 0 && errno != EINVAL) return system_error(path, errno == EINTR ? ETIMEDOUT : errno);
    if (length <= 0) {  // Not a link.
      reached += "/" + name;
      continue;
    }
    if (++links > kMostLinksInAPath) return system_error(path, ELOOP);
    if (target[0] == '/') reached.clear();
    push_names({target.data(), static_cast<size_t>(length)});
  }
  return root + reached;
}

}  // namespace npud
