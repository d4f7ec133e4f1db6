#include "collectors/vivante/parsers.h"

#include <algorithm>
#include <array>
#include <limits>

#include "core/base/text.h"

namespace npud::vivante {
namespace {

// libGAL and libVSC serve both sides, and so tell nothing.
constexpr auto kGraphicsLibraries = std::to_array<std::string_view>(
    {"libEGL", "libGLES", "libGL.", "libGLX", "libgbm", "libvulkan", "libOpenVG", "libg2d"});
constexpr auto kNpuLibraries =
    std::to_array<std::string_view>({"libOpenVX", "libvx_delegate", "libtim-vx", "libovxlib", "libnnrt",
                                     "libnnsdk", "libNNArchPerf", "libneuralnetworks"});

// "1,204 ns" or "4096 B".
std::optional<int64_t> parse_amount(std::string_view text, std::string_view unit) {
  if (!text.ends_with(unit)) return std::nullopt;  // The line was cut short.
  std::string digits(text.substr(0, text.size() - unit.size()));
  std::erase(digits, ',');
  const auto amount = parse_integer(digits);
  return amount >= 0 ? amount : std::nullopt;
}

std::optional<int> parse_pid(std::string_view text) {
  const auto pid = parse_integer(text);
  if (!pid || *pid <= 0 || *pid > std::numeric_limits<int>::max()) return std::nullopt;
  return static_cast<int>(*pid);
}

// For a pid that has gone, the driver prints a buffer that it never filled.
std::string client_name(std::string_view text) {
  text = trim(text);
  return printable(text, 64) == text ? std::string(text) : std::string();
}

struct PoolSum {
  double bytes = 0;
  int pools = 0;

  void add(std::string_view text) {
    const auto amount = parse_amount(text, "B");
    if (!amount) return;
    bytes += static_cast<double>(*amount);
    ++pools;
  }
  std::optional<double> over(int expected) const {
    return pools > 0 && pools == expected ? std::optional(bytes) : std::nullopt;
  }
};

}  // namespace

std::vector<Core> parse_info(std::string_view text) {
  std::vector<Core> cores;
  bool in_core = false;
  for (const std::string_view line : split_lines(text)) {
    const auto pair = split_pair(line, ':');
    if (!pair) continue;
    const auto [key, value] = *pair;
    if (key == "gpu") {
      const auto index = parse_integer(value);
      in_core = index >= 0;
      if (in_core) cores.push_back({*index});
    }
    if (in_core && key == "model") cores.back().model = parse_integer(value, 16);
    if (in_core && key == "revision") cores.back().revision = parse_integer(value, 16);
  }
  return cores;
}

std::optional<Core> find_npu_core(const std::vector<Core>& cores) {
  const auto npu = std::ranges::find_if(
      cores, [](const Core& core) { return core.model == 0x8000 || core.model == 0x9000; });
  return npu == cores.end() ? std::nullopt : std::optional(*npu);
}

std::map<int64_t, int64_t> parse_load(std::string_view text) {
  std::map<int64_t, int64_t> percent_by_core;
  int64_t core = -1;
  for (const std::string_view line : split_lines(text)) {
    const auto pair = split_pair(line, ':');
    if (!pair) continue;
    const auto [key, value] = *pair;
    if (key == "core") core = parse_integer(value).value_or(-1);
    if (key != "load") continue;
    const auto percent = parse_integer(value.substr(0, value.size() - 1));
    if (core >= 0 && percent && value.ends_with('%')) percent_by_core[core] = *percent;
    core = -1;
  }
  return percent_by_core;
}

StateTimes parse_idle(std::string_view text) {
  StateTimes times;
  for (const std::string_view line : split_lines(text)) {
    const auto pair = split_pair(line, ':');
    if (!pair) continue;
    const auto nanoseconds = parse_amount(pair->second, "ns");
    if (pair->first == "On") times.on = nanoseconds;
    if (pair->first == "Off") times.off = nanoseconds;
    if (pair->first == "Idle") times.idle = nanoseconds;
    if (pair->first == "Suspend") times.suspend = nanoseconds;
  }
  return times;
}

Pool parse_meminfo(std::string_view text) {
  PoolSum used;
  PoolSum total;
  int pools = 0;
  bool in_system_pool = false;
  for (const std::string_view line : split_lines(text)) {
    const auto pair = split_pair(line, ':');
    if (!pair) continue;
    const auto [key, value] = *pair;
    if (contains(key, "POOL") || contains(key, "MEMORY")) {
      in_system_pool = contains(key, "SYSTEM");
      if (in_system_pool) ++pools;
    }
    if (in_system_pool && key == "Used") used.add(value);
    if (in_system_pool && key == "Total") total.add(value);
  }
  return {used.over(pools), total.over(pools)};
}

std::map<int, std::string> parse_clients(std::string_view text) {
  std::map<int, std::string> names;
  for (std::string_view line : split_lines(text)) {
    line = trim(line);
    const size_t end = std::min(line.find_first_of(" \t"), line.size());
    if (const auto pid = parse_pid(line.substr(0, end))) names[*pid] = client_name(line.substr(end));
  }
  return names;
}

std::map<int, ClientMemory> parse_vidmem(std::string_view text) {
  std::map<int, ClientMemory> clients;
  ClientMemory* client = nullptr;
  for (const std::string_view line : split_lines(text)) {
    if (const auto heading = after(line, "VidMem Usage (Process ")) {
      const auto pid_and_name = split_pair(heading->substr(0, heading->rfind(')')), ':');
      const auto pid = pid_and_name ? parse_pid(pid_and_name->first) : std::nullopt;
      client = pid ? &clients[*pid] : nullptr;
      if (client != nullptr) client->name = client_name(pid_and_name->second);
    } else if (client != nullptr && trim(line).starts_with("All-Types")) {
      const auto words = split_words(line);
      const auto bytes = words.size() > 2 ? parse_integer(words[1]) : std::nullopt;
      if (bytes >= 0) client->current_bytes = static_cast<double>(*bytes);
      client = nullptr;
    }
  }
  return clients;
}

std::string parse_version(std::string_view text) {
  for (const std::string_view word : split_words(text.substr(0, text.find("built at")), " \t\r\n:,")) {
    if (is_digit(word[0]) && contains(word, ".")) return printable(word, 64);
  }
  return "";
}

std::optional<double> parse_interrupts(std::string_view text, int64_t core) {
  const std::string name = core == 0 ? "galcore:0" : "galcore:3d-" + std::to_string(core);
  for (const std::string_view line : split_lines(text)) {
    if (!contains(line, name)) continue;
    const auto words = split_words(line, " \t,");
    if (std::ranges::find(words, name) == words.end()) continue;
    std::optional<double> sum;
    // The counts end at the controller's name, which a further number follows.
    for (size_t i = 1; i < words.size(); ++i) {
      const auto count = parse_integer(words[i]);
      if (!count || *count < 0) break;
      sum = sum.value_or(0) + static_cast<double>(*count);
    }
    return sum;
  }
  return std::nullopt;
}

bool maps_only_graphics(std::string_view text) {
  const auto is_mapped = [&](std::string_view library) { return contains(text, "/" + std::string(library)); };
  return std::ranges::any_of(kGraphicsLibraries, is_mapped) && std::ranges::none_of(kNpuLibraries, is_mapped);
}

}  // namespace npud::vivante
