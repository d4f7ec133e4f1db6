#include "npudctl/profile/doubts.h"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <nlohmann/json.hpp>

#include "npudctl/profile/wording.h"
#include "npudctl/terminal/units.h"

namespace npud {
namespace {

using nlohmann::json;

// A total that has lost a digit is a tenth of itself.
constexpr double kCutTotalFactor = 5;
constexpr std::string_view kMayBeCutOff =
    "a run may be cut off: it lacks the other side's first or last layer, and no line shows that it is whole";
constexpr std::string_view kLacksLayerTime = "a layer has no time, so the total is too small";

bool is_same_layer(const json& left, const json& right) {
  return left.at("op") == right.at("op") && left.at("name") == right.at("name");
}

bool total_is_layer_sum(const json& model) {
  return std::abs(model.value("total_seconds", 0.0) - layer_seconds(model)) < 0.5e-6;
}

// Of a run that no line bounds, only the other side can show that it is whole.
bool may_lack_layers(const json& model, const json& other) {
  const json& layers = model.at("layers");
  const json& others = other.at("layers");
  if (layers.empty() || others.empty()) return false;
  const bool stops_short = layers.size() < others.size() &&
                           std::equal(layers.begin(), layers.end(), others.begin(), is_same_layer);
  // An older saved document does not say how its runs ended.
  if (!model.contains("timed_by")) return stops_short && total_is_layer_sum(model);
  if (!model.value("may_be_partial", false)) return false;
  return stops_short || !is_same_layer(layers.back(), others.back()) ||
         layers.front().at("id") > others.front().at("id");
}

bool lacks_layer_times(const json& model, const json& other) {
  const auto untimed = [](const json& document) {
    return std::ranges::count_if(document.at("layers"),
                                 [](const json& layer) { return layer.at("seconds").is_null(); });
  };
  return total_is_layer_sum(model) && untimed(model) > untimed(other);
}

// Empty if the document does not say, and its figures do not show it.
std::string timer_words(const json& model, const json& other) {
  const std::string timer = model.value("timed_by", "");
  if (timer == "layers") return "the sum of its layers";
  if (!timer.empty()) return "the " + timer + "'s time";
  return other.value("timed_by", "") == "layers" && !total_is_layer_sum(model) ? "a stated time" : "";
}

class DoubtList {
 public:
  void add_side(std::string_view side, const json& document, bool needs_every_model) {
    const auto models = models_of(document);
    for (const json* model : models) {
      for (const json& doubt : model->value("doubts", json::array())) add(side, doubt.get<std::string>());
      if (model->at("dropped_layers") > 0) add(side, "layers were left out beyond the limit");
      if (model->value("dropped_models", size_t{0}) > 0) add(side, "models were left out beyond the limit");
      if (const Figure total = figure_at(*model, "total_seconds");
          total && layer_seconds(*model) > kCutTotalFactor * *total)
        add(side, "a run's total is less than its layers' time");
    }
    const auto held = std::ranges::count(models, document.at("vendor"),
                                         [](const json* model) { return model->at("vendor"); });
    if (needs_every_model && document.at("models") > held) {
      add(side, fmt::format(
                    "only {} of its {} models are there; save it again with --json, or pick one with --model",
                    held, document.at("models").dump()));
    }
  }

  void add_pair(const ModelPair& pair) {
    if (pair.now == nullptr || pair.before == nullptr) {
      const bool is_new = pair.now != nullptr;
      add(fmt::format("{} is only in the {}", model_title(is_new ? *pair.now : *pair.before),
                      is_new ? "new run" : "baseline"));
      return;
    }
    if (!pair.now->contains("total_seconds") || !pair.before->contains("total_seconds")) return;
    // A model that has become smaller need not end as its baseline does.
    const bool baseline_is_longer = pair.before->at("layers").size() > pair.now->at("layers").size();
    if (may_lack_layers(*pair.now, *pair.before)) add("new run", kMayBeCutOff);
    if (!baseline_is_longer && may_lack_layers(*pair.before, *pair.now)) add("baseline", kMayBeCutOff);
    if (lacks_layer_times(*pair.now, *pair.before)) add("new run", kLacksLayerTime);
    if (lacks_layer_times(*pair.before, *pair.now)) add("baseline", kLacksLayerTime);
    const std::string timer = timer_words(*pair.now, *pair.before);
    const std::string old_timer = timer_words(*pair.before, *pair.now);
    if (!timer.empty() && !old_timer.empty() && timer != old_timer) {
      add(fmt::format(
          "the new run's total is {} and the baseline's is {}: one was cut off, or measured in another way",
          timer, old_timer));
    }
  }

  void add(std::string doubt) {
    if (std::ranges::find(doubts, doubt) == doubts.end()) doubts.push_back(std::move(doubt));
  }

  std::vector<std::string> doubts;

 private:
  void add(std::string_view side, std::string_view doubt) { add(fmt::format("in the {}, {}", side, doubt)); }
};

}  // namespace

std::vector<std::string> comparison_doubts(const json& profile, const json& baseline,
                                           const std::vector<ModelPair>& pairs, bool needs_every_model) {
  DoubtList list;
  list.add_side("new run", profile, needs_every_model);
  list.add_side("baseline", baseline, needs_every_model);
  const bool shares_a_vendor = std::ranges::any_of(models_of(baseline), [&profile](const json* model) {
    return model->at("vendor") == profile.at("vendor");
  });
  if (!shares_a_vendor) {
    list.add(fmt::format("the new run is a {} profile, and the baseline a {} one",
                         profile.value("vendor", ""), baseline.value("vendor", "")));
    return list.doubts;
  }
  for (const ModelPair& pair : pairs) list.add_pair(pair);
  return list.doubts;
}

}  // namespace npud
