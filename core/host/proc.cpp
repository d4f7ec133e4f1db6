#include "core/host/proc.h"

#include <fmt/core.h>

#include <algorithm>

#include "core/base/text.h"

namespace npud {

std::string proc_path(int pid, std::string_view file) {
  return fmt::format("/proc/{}/{}", pid, file);
}

Result<Environment> read_environment(Host& host, int pid, const std::vector<std::string>& variables) {
  constexpr size_t kMostVariables = 256;
  constexpr size_t kLongestEntry = 4200;  // A name and a path.
  const auto block = host.read(proc_path(pid, "environ"));
  if (!block) return block.error();
  Environment environment;
  for (const std::string_view entry : split(*block, '\0')) {
    const size_t equals = entry.find('=');
    if (equals == std::string_view::npos || entry.size() > kLongestEntry) continue;
    const std::string name(entry.substr(0, equals));
    if (std::ranges::any_of(variables, [&](const std::string& glob) { return matches_glob(glob, name); })) {
      environment.emplace(name, entry.substr(equals + 1));
    }
    if (environment.size() == kMostVariables) break;
  }
  return environment;
}

}  // namespace npud
