#include "npudctl/terminal/device_table.h"

#include <fmt/core.h>

#include <nlohmann/json.hpp>

#include "core/base/text.h"
#include "npudctl/terminal/table.h"
#include "npudctl/terminal/units.h"

namespace npud {
namespace {

using nlohmann::json;

constexpr size_t kWidestBar = 10;
constexpr size_t kNarrowestBar = 4;
constexpr size_t kMostCoresShown = 16;

Table device_table(const json& devices, const Terminal& terminal, size_t bar_width) {
  Table table{{{"DEVICE", false, 13},
               {"MODEL", false, 6},
               {"HEALTH"},
               {"LOAD", true},
               {"CORES %", true, 11},
               {"MEMORY", true},
               {"TEMP", true},
               {"POWER", true},
               {"CLOCK", true}}};
  size_t number_width = 4;
  for (const json& device : devices)
    number_width = std::max(number_width, display_width(load_text(device, terminal)));
  for (const json& device : devices) {
    std::string load = load_text(device, terminal);
    if (const Figure ratio = figure_at(device, "utilization_ratio")) {
      load =
          terminal.bar(*ratio, bar_width) + std::string(1 + number_width - display_width(load), ' ') + load;
    }
    const std::string health = device.value("present", true) ? device.value("health", "") : "missing";
    table.rows.push_back(
        {{device.value("name", "")},
         {device.value("model", "")},
         {health, health_style(health)},
         {load},
         {cores_text(device)},
         {format_memory(figure_at(device, "memory_used_bytes"), figure_at(device, "memory_total_bytes"))},
         {format_rounded(main_temperature(device.value("temperature_celsius", Figures())), "C")},
         {format_watts(figure_at(device, "power_watts"))},
         {format_rounded(figure_at(device, "frequency_hertz"), "MHz", 1e6)}});
  }
  return table;
}

}  // namespace

std::string load_text(const json& device, const Terminal& terminal) {
  std::string percent = format_rounded(figure_at(device, "utilization_ratio"), "%", 0.01);
  const std::string quality = device.value("quality", "");
  if (quality == "power_derived") return "~" + percent;
  if (quality != "lower_bound") return percent;
  return (terminal.unicode || !terminal.interactive ? "≥" : ">=") + percent;
}

std::string cores_text(const json& device) {
  const json cores = device.value("core_utilization_ratio", json::object());
  std::vector<std::string> cells;
  const size_t count = cores.empty() ? 0 : std::max(cores.size(), device.value("cores", size_t{0}));
  while (cells.size() < std::min(count, kMostCoresShown)) {
    const Figure load = figure_at(cores, std::to_string(cells.size()).c_str());
    cells.push_back(load ? format_rounded(load, "", 0.01) : "-");
  }
  return join(cells, "/");
}

std::string render_device_table(const json& devices, const Terminal& terminal) {
  // The bar gives way first, then the space between columns, and only then any text.
  for (const size_t gap : {2, 1}) {
    for (size_t bar_width = kWidestBar; bar_width > kNarrowestBar; --bar_width) {
      const Table table = device_table(devices, terminal, bar_width);
      if (table.width(gap) <= terminal.columns) return table.render(terminal);
    }
  }
  return device_table(devices, terminal, kNarrowestBar).render(terminal);
}

Style health_style(std::string_view state) {
  if (state == "ok") return Style::kGood;
  return state == "failed" || state == "missing" ? Style::kBad : Style::kWarning;
}

}  // namespace npud
