#include "core/host/namespace_guard.h"

#include <fmt/core.h>
#include <linux/capability.h>
#include <linux/securebits.h>
#include <sys/prctl.h>
#include <sys/statvfs.h>
#include <sys/syscall.h>
#include <unistd.h>

#include <algorithm>
#include <array>
#include <filesystem>

#include "core/base/text.h"
#include "core/host/attributes.h"
#include "core/host/linux_host.h"
#include "core/host/tool_root.h"
#include "core/model/doctor_rules.h"

namespace npud {
namespace {

constexpr std::string_view kFirstPidNamespace = "pid:[4026531836]";
constexpr std::string_view kFirstUserNamespace = "user:[4026531837]";
// Recent kernels fix this number too. Older ones give it one of the first two that they hand out, both
// of which stay taken from boot on. So it shows the host's namespace even where hidepid hides pid 1.
constexpr auto kFirstMountNamespaces =
    std::to_array<std::string_view>({"mnt:[4026531832]", "mnt:[4026531840]", "mnt:[4026531841]"});
constexpr unsigned kLastCapabilityAskedFor = 37;

// At exec, root gets the bounding set; under no_new_privs, no more of it than its parent may use.
bool tool_gets_all_capabilities() {
  __user_cap_header_struct header{_LINUX_CAPABILITY_VERSION_3, 0};
  std::array<__user_cap_data_struct, _LINUX_CAPABILITY_U32S_3> sets{};
  if (::getuid() != 0 || ::geteuid() != 0 || (::prctl(PR_GET_SECUREBITS) & SECBIT_NOROOT) != 0 ||
      ::syscall(SYS_capget, &header, sets.data()) != 0) {
    return false;
  }
  for (unsigned number = 0; number <= kLastCapabilityAskedFor; ++number) {
    const bool permitted = (sets.at(CAP_TO_INDEX(number)).permitted & CAP_TO_MASK(number)) != 0;
    const int bounded = ::prctl(PR_CAPBSET_READ, number, 0, 0, 0);
    if (bounded < 0) return number > 0;  // An old kernel has fewer, and its driver asks for no more.
    if (!permitted || bounded == 0) return false;
  }
  return true;
}

// A mount's id belongs to one namespace: a copy gets new ones.
bool share_a_mount(std::string_view mounts, std::string_view others) {
  const auto id = leading_integer(mounts);
  return id && std::ranges::any_of(split_lines(others),
                                   [&](std::string_view line) { return leading_integer(line) == id; });
}

std::optional<FileType> type_of_first_node(const std::string& root, const std::string& glob) {
  Deadline none;
  LinuxHost tree(root, none);
  for (const std::string& name : entries(tree, "/dev")) {
    if (matches_glob(glob, name)) return tree.stat("/dev/" + name).value_or({}).type;
  }
  return std::nullopt;
}

bool lies_inside(const std::string& path, const std::string& folder) {
  std::error_code error;
  const std::string real_folder = std::filesystem::canonical(folder, error);
  return !error && std::filesystem::canonical(path, error).string().starts_with(real_folder + "/");
}

bool may_reach_the_driver(const ToolCommand& command, const std::string& root) {
  const std::string& glob = command.reserving_nodes;
  // A simulated tree has plain files for nodes.
  const bool is_simulated = !root.empty() && type_of_first_node(root, glob) == FileType::kRegular;
  if (!tool_root().empty()) return !is_simulated && (command.under_rootfs || type_of_first_node(root, glob));
  if (root.empty() && command.under_rootfs) return true;  // Its nodes may appear at any moment.
  if (is_simulated && lies_inside((command.under_rootfs ? root : "") + command.program, root)) return false;
  return type_of_first_node("", glob).has_value();
}

}  // namespace

ToolStanding read_tool_standing() {
  Deadline none;
  LinuxHost own("/", none);
  const std::string self =
      exists(own, "/proc/thread-self") ? "/proc/thread-self" : "/proc/self";  // Before 3.17.
  struct statvfs cgroup{};
  const bool has_cgroup = ::statvfs((tool_root() + "/sys/fs/cgroup/memory").c_str(), &cgroup) == 0;
  return {
      .mount_namespace = own.link(self + "/ns/mnt").value_or(""),
      .pid_namespace = own.link("/proc/self/ns/pid").value_or(""),
      .user_namespace = own.link("/proc/self/ns/user").value_or(""),
      .mounts = read_text(own, self + "/mountinfo"),
      .mounts_of_pid_1 = read_text(own, "/proc/1/mountinfo"),
      .gets_all_capabilities = tool_gets_all_capabilities(),
      .memory_cgroup_is_read_only = has_cgroup && (cgroup.f_flag & ST_RDONLY) != 0,
  };
}

std::string why_taken_for_a_container(const ToolStanding& standing) {
  if (standing.mount_namespace.empty()) return "/proc does not show its namespaces";
  // A kernel that was built without a kind of namespace has no link for it.
  const auto is_first = [](const std::string& link, std::string_view first) {
    return link.empty() || link == first;
  };
  const bool sees_the_hosts_pids = is_first(standing.pid_namespace, kFirstPidNamespace);
  if (std::ranges::count(kFirstMountNamespaces, standing.mount_namespace) > 0 ||
      (sees_the_hosts_pids && share_a_mount(standing.mounts, standing.mounts_of_pid_1))) {
    return "";
  }
  if (standing.gets_all_capabilities) {
    if (!is_first(standing.user_namespace, kFirstUserNamespace)) return "it is root only in a user namespace";
    return standing.memory_cgroup_is_read_only ? "it is privileged, but /sys/fs/cgroup/memory is read-only"
                                               : "";
  }
  if (!sees_the_hosts_pids) return "it is in a container that is not privileged";
  return standing.mounts_of_pid_1.empty() ? "pid 1 is hidden from it" : "its mounts are not those of pid 1";
}

MaybeError guard_mount_namespace(const ToolCommand& command, const std::string& root) {
  if (command.reserving_nodes.empty() || !may_reach_the_driver(command, root)) return std::nullopt;
  const std::string reason = why_taken_for_a_container(read_tool_standing());
  if (reason.empty()) return std::nullopt;
  return Error{ErrorKind::kPermission,
               fmt::format("{} {} ({}). There the tool would take every chip away from containers. Take "
                           "settings such as PrivateTmp= and ProtectSystem= out of npud's unit, or run its "
                           "container privileged and as root",
                           base_name(command.program), kKeptFromRunning, reason)};
}

}  // namespace npud
