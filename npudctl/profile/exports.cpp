#include "npudctl/profile/exports.h"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <nlohmann/json.hpp>

#include "core/base/text.h"
#include "core/model/profile.h"
#include "npudctl/profile/wording.h"
#include "npudctl/terminal/units.h"

namespace npud {
namespace {

using nlohmann::json;

// A spreadsheet runs a cell that starts with one of these signs, quoted or not. Where its separator is
// the semicolon, a cell also starts after each of those.
std::string csv_text(std::string_view text) {
  std::string cell;
  bool at_start = true;
  for (const char c : text) {
    if (at_start && contains("=+-@", std::string_view(&c, 1))) cell += '\'';
    at_start = c == ';' || (at_start && (c == ' ' || c == '"'));
    cell.append(c == '"' ? 2 : 1, c);
  }
  return cell.find_first_of(",;\"") == std::string::npos ? cell : '"' + cell + '"';
}

std::string csv_cell(const json& value) {
  if (value.is_null()) return "";
  if (value.is_string()) return csv_text(printable(value.get_ref<const std::string&>()));
  if (value.is_number_float()) return fmt::format("{:.15g}", value.get<double>());
  if (!value.is_array()) return value.dump();
  std::vector<std::string> parts;
  for (const json& part : value) parts.push_back(csv_cell(part));
  return join(parts, " ");
}

json trace_name(std::string_view kind, ptrdiff_t track, const std::string& name) {
  return {{"ph", "M"}, {"name", kind}, {"pid", 1}, {"tid", track}, {"args", {{"name", name}}}};
}

ptrdiff_t track_of(const std::string& target) {
  return std::ranges::find(kTargetNames, target) - kTargetNames.begin() + 1;
}

}  // namespace

std::string profile_csv(const json& profile) {
  const std::vector<std::string> keys{"id",
                                      "name",
                                      "op",
                                      "target",
                                      "seconds",
                                      "fallback",
                                      "data_type",
                                      "input_shapes",
                                      "output_shapes",
                                      "npu_cycles",
                                      "ddr_cycles",
                                      "total_cycles",
                                      "idle_cycles",
                                      "mac_utilization_ratio",
                                      "core_split",
                                      "memory_traffic_bytes"};
  std::string text = join(keys, ",") + "\n";
  for (const json& layer : profile.at("layers")) {
    for (const std::string& key : keys) text += (layer.contains(key) ? csv_cell(layer.at(key)) : "") + ",";
    text.back() = '\n';
  }
  return text;
}

std::string profile_trace(const json& profile) {
  json events = json::array();
  events.push_back(trace_name("process_name", 0, profile_title(profile)));
  for (const json& group : profile.at("targets")) {
    const std::string target = group.at("target");
    events.push_back(trace_name("thread_name", track_of(target), target));
  }
  // No vendor gives start times, so layers are laid end to end: in whole nanoseconds, lest they overlap.
  double nanoseconds = 0;
  for (const json& layer : profile.at("layers")) {
    const std::string name = layer.at("name");
    json event{{"name", name.empty() ? layer.value("op", "") : name},
               {"cat", layer.at("op")},
               {"ph", "i"},
               {"ts", nanoseconds / 1000},
               {"pid", 1},
               {"tid", track_of(layer.at("target"))},
               {"args", layer}};
    if (const Figure seconds = figure_at(layer, "seconds")) {
      const double length = std::round(*seconds * 1e9);
      event["ph"] = "X";
      event["dur"] = length / 1000;
      nanoseconds += length;
    }
    events.push_back(std::move(event));
  }
  const json trace{{"displayTimeUnit", "ms"}, {"traceEvents", std::move(events)}};
  return trace.dump(-1, ' ', false, json::error_handler_t::replace) + "\n";
}

}  // namespace npud
