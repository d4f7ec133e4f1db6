#include "analysis/profiles/profile_json.h"

#include <algorithm>
#include <cmath>
#include <nlohmann/json.hpp>

#include "analysis/profiles/findings.h"
#include "core/base/text.h"

namespace npud {
namespace {

using nlohmann::json;

void put_known(json& object, const std::string& key, Figure value) {
  if (value && std::isfinite(*value)) object[key] = *value;
}

void put_known(json& object, const std::string& key, const std::string& text) {
  if (!text.empty()) object[key] = printable(text);
}

json layer_json(const Layer& layer) {
  // `seconds` is a promised key, so it is null rather than absent.
  json result{{"id", layer.id},
              {"name", printable(layer.name)},
              {"op", printable(layer.op)},
              {"target", name_of(layer.target)},
              {"seconds", nullptr},
              {"fallback", layer.fallback}};
  put_known(result, "seconds", layer.seconds);
  put_known(result, "data_type", layer.data_type);
  put_known(result, "input_shapes", layer.input_shapes);
  put_known(result, "output_shapes", layer.output_shapes);
  put_known(result, "npu_cycles", layer.npu_cycles);
  put_known(result, "ddr_cycles", layer.ddr_cycles);
  put_known(result, "total_cycles", layer.total_cycles);
  put_known(result, "idle_cycles", layer.idle_cycles);
  put_known(result, "mac_utilization_ratio", layer.mac_utilization_ratio);
  put_known(result, "memory_traffic_bytes", layer.memory_traffic_bytes);
  if (!layer.core_split.empty()) result["core_split"] = layer.core_split;
  if (layer.op_is_unnamed) result["op_is_unnamed"] = true;
  return result;
}

// Layers and time for each key, the slowest first.
template <typename Describe>
json groups_json(const std::vector<Layer>& layers, Describe describe) {
  std::map<json, std::pair<Figure, size_t>> groups;
  for (const Layer& layer : layers) {
    auto& [seconds, count] = groups[describe(layer)];
    if (layer.seconds) seconds = seconds.value_or(0) + *layer.seconds;
    ++count;
  }
  std::vector<json> result;
  for (const auto& [key, totals] : groups) {
    json& entry = result.emplace_back(key);
    put_known(entry, "seconds", totals.first);
    entry["layers"] = totals.second;
  }
  std::ranges::stable_sort(result, std::greater(),
                           [](const json& entry) { return entry.value("seconds", 0.0); });
  return result;
}

void put_runs(json& result, const RunSummary& summary) {
  result["runs"] = summary.count;
  if (summary.mean_seconds > 0) result["total_seconds"] = summary.mean_seconds;
  put_known(result, "min_seconds", summary.min_seconds);
  put_known(result, "max_seconds", summary.max_seconds);
  put_known(result, "deviation_seconds", summary.deviation_seconds);
  put_known(result, "warm_up_seconds", summary.warm_up_seconds);
}

void put_timing(json& result, const ModelProfile& model) {
  if (model.is_excerpt()) return;
  result["timed_by"] = kTimerNames.at(static_cast<size_t>(model.timer()));
  if (model.may_be_partial()) result["may_be_partial"] = true;
  if (const auto by_load = model.seconds_by_load(); by_load.size() > 1) result["seconds_by_load"] = by_load;
}

json threads_json(const ThreadSearch& search) {
  json result{{"variable", search.variable}, {"trials", json::array()}};
  for (const auto& [key, count] :
       {std::pair("current", search.current), {"max", search.max}, {"best", best_threads(search)}}) {
    if (count) result[key] = *count;
  }
  for (const auto& [threads, seconds] : search.seconds_by_threads)
    result["trials"].push_back({{"threads", threads}, {"seconds", seconds}});
  return result;
}

json finding_json(const ProfileFinding& finding) {
  json result{{"id", finding.id},
              {"message", finding.message},
              {"evidence", json::array()},
              {"layer_ids", finding.layer_ids}};
  for (const std::string& line : finding.evidence) result["evidence"].push_back(printable(line));
  put_known(result, "seconds_at_stake", finding.seconds_at_stake);
  put_known(result, "fix", finding.fix);
  return result;
}

std::vector<Layer> layers_of(const Profile& profile, size_t model) {
  return model < profile.models.size() ? profile.models[model].layers() : std::vector<Layer>();
}

json all_but_layers(const Profile& profile, const CollectorSpec& vendor, size_t model,
                    const std::vector<Layer>& layers) {
  const bool has_model = model < profile.models.size();
  json result{{"vendor", vendor.name},
              {"models", profile.models.size()},
              {"model", has_model ? model + 1 : 0},
              {"load_fallbacks", json::array()},
              {"findings", json::array()},
              {"figures", json::object()},
              {"facts", json::object()},
              {"dropped_layers", profile.dropped_layers},
              {"dropped_models", profile.dropped_models},
              {"doubts", json::array()},
              {"excerpt", has_model && profile.models[model].is_excerpt()}};
  const Profile unknown_load;
  const Profile& load = profile.predates_latest_load(model) ? unknown_load : profile;
  put_runs(result, has_model ? profile.models[model].summary() : RunSummary{});
  if (has_model) put_timing(result, profile.models[model]);
  for (const std::string& doubt : profile.doubts) result["doubts"].push_back(printable(doubt));
  result["targets"] =
      groups_json(layers, [](const Layer& layer) { return json{{"target", name_of(layer.target)}}; });
  result["operators"] = groups_json(layers, [](const Layer& layer) {
    return json{{"op", printable(layer.op)}, {"target", name_of(layer.target)}};
  });
  for (const LoadFallback& fallback : load.at_load.value_or(std::vector<LoadFallback>())) {
    json entry{{"count", fallback.count}, {"evidence", printable(fallback.evidence)}};
    put_known(entry, "op", fallback.op);
    result["load_fallbacks"].push_back(std::move(entry));
  }
  if (profile.threads) result["threads"] = threads_json(*profile.threads);
  Figures figures = has_model ? profile.models[model].figures : Figures();
  figures.insert(load.figures.begin(), load.figures.end());
  for (const auto& [name, value] : figures) put_known(result["figures"], name, value);
  for (const auto& [name, text] : profile.facts) put_known(result["facts"], name, text);
  for (const ProfileFinding& finding : find_causes(load, layers, vendor.profiles))
    result["findings"].push_back(finding_json(finding));
  return result;
}

}  // namespace

json profile_json(const Profile& profile, const CollectorSpec& vendor, size_t model) {
  const std::vector<Layer> layers = layers_of(profile, model);
  json result = all_but_layers(profile, vendor, model, layers);
  json& list = result["layers"] = json::array();
  for (const Layer& layer : layers) list.push_back(layer_json(layer));
  return result;
}

void append_profile_json(std::string& text, const Profile& profile, const CollectorSpec& vendor, size_t model,
                         const json& more) {
  const auto text_of = [](const json& value) {
    return value.dump(-1, ' ', false, json::error_handler_t::replace);
  };
  const std::vector<Layer> layers = layers_of(profile, model);
  json rest = all_but_layers(profile, vendor, model, layers);
  rest.update(more);
  text += text_of(rest);
  text.pop_back();  // The closing brace.
  text += ",\"layers\":[";
  for (const Layer& layer : layers)
    text += (&layer == layers.data() ? "\n" : ",\n") + text_of(layer_json(layer));
  text += "]}";
}

}  // namespace npud
