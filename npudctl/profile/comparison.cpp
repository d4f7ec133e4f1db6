#include "npudctl/profile/comparison.h"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <map>
#include <nlohmann/json.hpp>

#include "npudctl/profile/doubts.h"
#include "npudctl/profile/gate.h"
#include "npudctl/profile/wording.h"
#include "npudctl/terminal/units.h"

namespace npud {
namespace {

using nlohmann::json;

struct MatchRule {
  bool by_name;
  bool by_id;

  std::optional<std::string> key(const json& layer) const {
    const std::string name = by_name ? layer.value("name", "") : "";
    if (by_name && name.empty()) return std::nullopt;
    return fmt::format("{}\n{}\n{}", layer.value("op", ""), name, by_id ? layer.at("id").dump() : "");
  }
};

// For each new layer, its place in the baseline. Ids shift when a layer is added, so names go first;
// the first rule is for names that repeat.
std::vector<std::optional<size_t>> match_layers(const json& layers, const json& before) {
  std::vector<std::optional<size_t>> matches(layers.size());
  std::vector<bool> taken(before.size());
  for (const MatchRule rule : {MatchRule{true, true}, MatchRule{true, false}, MatchRule{false, true}}) {
    std::map<std::string, std::vector<size_t>> places;
    for (size_t i = before.size(); i-- > 0;) {
      if (const auto key = rule.key(before[i]); key && !taken[i]) places[*key].push_back(i);
    }
    for (size_t i = 0; i < layers.size(); ++i) {
      const auto key = matches[i] ? std::nullopt : rule.key(layers[i]);
      const auto found = key ? places.find(*key) : places.end();
      if (found == places.end() || found->second.empty()) continue;
      matches[i] = found->second.back();
      taken[found->second.back()] = true;
      found->second.pop_back();
    }
  }
  return matches;
}

void put_change(json& entry, double now, double before) {
  const double change = std::abs(now - before) <= kRoundingRatio * before ? 0 : now - before;
  entry["change_seconds"] = change;
  if (before > 0) entry["change_ratio"] = change / before;
}

// One of the two may be missing.
json layer_change(const json* now, const json* before) {
  const json& layer = now != nullptr ? *now : *before;
  json entry;
  for (const char* key : {"id", "name", "op", "target", "fallback"}) entry[key] = layer.at(key);
  entry["seconds"] = now != nullptr ? now->at("seconds") : json();
  entry["baseline_seconds"] = before != nullptr ? before->at("seconds") : json();
  const Figure seconds = figure_at(entry, "seconds");
  const Figure old_seconds = figure_at(entry, "baseline_seconds");
  if (now == nullptr || before == nullptr) {
    entry["change"] = now != nullptr ? "added" : "removed";
    if (seconds || old_seconds) entry["change_seconds"] = seconds.value_or(0) - old_seconds.value_or(0);
    return entry;
  }
  entry["baseline_id"] = before->at("id");
  entry["baseline_target"] = before->at("target");
  entry["change"] = "unknown";
  if (!seconds || !old_seconds) return entry;
  put_change(entry, *seconds, *old_seconds);
  const double change = entry.at("change_seconds");
  entry["change"] = change > 0 ? "slower" : change < 0 ? "faster" : "same";
  return entry;
}

// All that a language model's profile has.
json figure_changes(const json& figures, const json& before) {
  json changes = json::object();
  for (const auto& [name, value] : figures.items()) {
    const Figure old_value = figure_at(before, name.c_str());
    if (!old_value) continue;
    changes[name] = {{"value", value}, {"baseline_value", *old_value}};
    if (*old_value > 0) changes[name]["change_ratio"] = (value.get<double>() / *old_value) - 1;
  }
  return changes;
}

json layer_changes(const json& layers, const json& before) {
  const auto matches = match_layers(layers, before);
  std::vector<bool> kept(before.size());
  std::vector<json> changes;
  for (size_t i = 0; i < layers.size(); ++i) {
    changes.push_back(layer_change(&layers[i], matches[i] ? &before[*matches[i]] : nullptr));
    if (matches[i]) kept[*matches[i]] = true;
  }
  for (size_t i = 0; i < before.size(); ++i) {
    if (!kept[i]) changes.push_back(layer_change(nullptr, &before[i]));
  }
  std::ranges::stable_sort(changes, std::greater(),
                           [](const json& entry) { return std::abs(entry.value("change_seconds", 0.0)); });
  return changes;
}

json compare_models(const ModelPair& pair) {
  const json none{
      {"model", 0}, {"models", 0}, {"runs", 0}, {"figures", json::object()}, {"layers", json::array()}};
  const json& now = pair.now != nullptr ? *pair.now : none;
  const json& before = pair.before != nullptr ? *pair.before : none;
  json result{{"title", pair.now != nullptr ? model_title(now) : "the baseline's " + model_title(before)},
              {"figures", figure_changes(now.at("figures"), before.at("figures"))},
              {"layers", layer_changes(now.at("layers"), before.at("layers"))}};
  for (const std::string key : {"model", "models", "runs"}) {
    result[key] = now.at(key);
    result["baseline_" + key] = before.at(key);
  }
  const Figure total = figure_at(now, "total_seconds");
  const Figure old_total = figure_at(before, "total_seconds");
  if (total > 0) result["total_seconds"] = *total;
  if (old_total > 0) result["baseline_total_seconds"] = *old_total;
  if (total > 0 && old_total > 0) put_change(result, *total, *old_total);
  return result;
}

}  // namespace

json compare_profiles(const json& profile, const json& baseline, Figure limit_ratio, Models which) {
  std::vector<ModelPair> pairs = match_models(profile, baseline);
  if (which == Models::kChosen) pairs.resize(1);
  json result = compare_models(pairs[0]);
  result["baseline_models"] = baseline.at("models");
  for (size_t i = 1; i < pairs.size(); ++i) result["other_models"].push_back(compare_models(pairs[i]));
  const auto doubts = comparison_doubts(profile, baseline, pairs, which == Models::kAll);
  result["doubts"] = doubts;
  if (limit_ratio) result["gate"] = gate_json(pairs, doubts, *limit_ratio);
  return result;
}

}  // namespace npud
