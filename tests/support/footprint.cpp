#include "tests/support/footprint.h"

#include <fmt/core.h>

#include <algorithm>
#include <filesystem>
#include <fstream>

#include "core/base/text.h"
#include "tests/support/files.h"

namespace npud::testing {
namespace {

// After the command come the state, the parent, the group and the session.
using StatFields = std::vector<std::string_view>;

std::vector<pid_t> processes_where(const std::function<bool(const StatFields&)>& wanted) {
  std::vector<pid_t> found;
  for (const auto& entry : std::filesystem::directory_iterator("/proc")) {
    const auto pid = numbered(entry.path().filename().string(), "");
    std::string stat;
    if (!pid || !std::getline(std::ifstream(entry.path() / "stat"), stat)) continue;
    const StatFields fields = split_words(std::string_view(stat).substr(stat.rfind(')') + 1));
    if (fields.size() > 3 && wanted(fields)) found.push_back(*pid);
  }
  return found;
}

std::vector<std::string> open_targets(pid_t pid) {
  std::vector<std::string> targets;
  for (const auto& entry : std::filesystem::directory_iterator(fmt::format("/proc/{}/fd", pid))) {
    std::error_code closed_meanwhile;
    std::string target = read_symlink(entry.path(), closed_meanwhile);
    if (!closed_meanwhile) targets.push_back(std::move(target));
  }
  return targets;
}

}  // namespace

int64_t status_figure(pid_t pid, const std::string& name) {
  const std::string status = read_file(fmt::format("/proc/{}/status", pid));
  return leading_integer(trim(after(status, "\n" + name + ":").value())).value();
}

size_t count_descriptors(pid_t pid, const std::string& part) {
  return std::ranges::count_if(open_targets(pid), [&](const auto& target) { return contains(target, part); });
}

size_t count_descriptors_outside(pid_t pid, const std::string& folder) {
  return std::ranges::count_if(open_targets(pid),
                               [&](const auto& target) { return !target.starts_with(folder); });
}

std::vector<pid_t> children_of(pid_t pid) {
  return processes_where([&](const StatFields& fields) { return parse_integer(fields[1]) == pid; });
}

pid_t web_process_of(pid_t daemon) {
  for (const pid_t child : children_of(daemon)) {
    std::string name;
    if (std::getline(std::ifstream(fmt::format("/proc/{}/comm", child)), name) && name == "npud-web")
      return child;
  }
  return 0;
}

std::vector<pid_t> members_of_session(pid_t leader) {
  return processes_where(
      [&](const StatFields& fields) { return fields[0] != "Z" && parse_integer(fields[3]) == leader; });
}

}  // namespace npud::testing
