#include "collectors/rockchip/parsers.h"

#include <algorithm>
#include <cctype>

#include "core/base/text.h"

namespace npud::rockchip {
namespace {

constexpr size_t kMostCores = 16;

std::optional<int64_t> parse_percent(std::string_view text) {
  text = trim(text);
  if (!text.ends_with('%')) return std::nullopt;
  return parse_integer(text.substr(0, text.size() - 1));
}

// "rk3588" from "rockchip,rk3588"; nothing from a board such as "rockchip,rk3588-evb1-v10".
std::string soc_named_by(std::string_view compatible) {
  if (!compatible.starts_with("rockchip,r")) return "";
  std::string soc(*after(compatible, ","));
  if (soc.size() < 3 || !is_digit(soc[2]) || contains(soc, "-")) return "";
  std::ranges::transform(soc, soc.begin(),
                         [](unsigned char c) { return static_cast<char>(std::toupper(c)); });
  return soc;
}

}  // namespace

std::map<int, int64_t> parse_load(std::string_view text) {
  const auto cells = after(text, "NPU load:");
  if (!cells) return {};
  if (const auto percent = parse_percent(*cells)) return {{0, *percent}};

  std::map<int, int64_t> percent_by_core;
  for (const std::string_view cell : split_words(*cells, ",\n")) {
    const auto pair = split_pair(cell, ':');
    const auto core = pair ? numbered(pair->first, "Core") : std::nullopt;
    if (!core || static_cast<size_t>(*core) >= kMostCores) continue;
    // An unreadable cell still shows that the core exists, so it must keep the mean unknown.
    percent_by_core[*core] = parse_percent(pair->second).value_or(-1);
  }
  return percent_by_core;
}

std::string parse_version(std::string_view text) {
  const std::string_view version = trim(after(text, "driver: v").value_or(text));
  const bool plausible = !version.empty() && is_digit(version[0]) && contains(version, ".") &&
                         version.size() < 32 && split_words(version).size() == 1;
  return plausible ? std::string(version) : std::string();
}

std::vector<std::string> parse_iommus(std::string_view interrupts, std::string_view bus_id) {
  std::vector<std::string> iommus;
  for (const std::string_view row : split_lines(interrupts)) {
    if (!contains(row, bus_id)) continue;
    for (const std::string_view word : split_words(row, " \t,")) {
      if (word.ends_with(".iommu") && std::ranges::count(iommus, word) == 0) iommus.emplace_back(word);
    }
  }
  return iommus;
}

std::string soc_model(const std::vector<std::string>& board_compatible,
                      const std::vector<std::string>& npu_compatible) {
  for (const std::string& compatible : board_compatible) {
    if (std::string soc = soc_named_by(compatible); !soc.empty()) return soc;
  }
  for (const std::string& compatible : npu_compatible) {
    std::string soc = soc_named_by(compatible.substr(0, compatible.rfind("-rknpu")));
    if (!soc.empty()) return soc;
  }
  return "RKNPU";
}

}  // namespace npud::rockchip
