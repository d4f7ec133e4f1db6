#include "npudctl/profile/gate.h"

#include <fmt/core.h>

#include <algorithm>
#include <nlohmann/json.hpp>

#include "core/base/text.h"
#include "npudctl/profile/wording.h"
#include "npudctl/terminal/units.h"

namespace npud {
namespace {

using nlohmann::json;

constexpr size_t kMostReasons = 5;

std::vector<double> sorted_load_seconds(const json& model) {
  auto seconds = model.value("seconds_by_load", std::vector<double>{model.at("total_seconds").get<double>()});
  std::ranges::sort(seconds);
  return seconds;
}

class Gate {
 public:
  explicit Gate(std::vector<std::string> doubts) : reasons_(std::move(doubts)) {}

  // `of_model` tells the model from the others, if there are any.
  void check(const json& now, const json& before, const std::string& of_model, bool is_alone) {
    const bool has_tokens = check_tokens(now, before);
    const bool has_model = now.at("model") != 0 || before.at("model") != 0;
    if (!has_model && (has_tokens || !is_alone)) return;
    const double total = now.value("total_seconds", 0.0);
    const double old_total = before.value("total_seconds", 0.0);
    if (total <= 0 || old_total <= 0) {
      unknown(total <= 0, "total" + of_model);
      return;
    }
    changes_.push_back({"total" + of_model, (total / old_total) - 1});
    if (now.contains("timed_by") && before.contains("timed_by"))
      check_loads(sorted_load_seconds(now), sorted_load_seconds(before), of_model);
  }

  json verdict(double limit) {
    std::ranges::stable_sort(changes_, std::greater(), &Change::ratio);
    for (const Change& change : changes_) {
      if (change.ratio > limit + kRoundingRatio) refuse(change.words("over", limit));
    }
    if (reasons_.empty() && changes_.empty()) unknown(true, "total");
    const bool passed = reasons_.empty();
    if (const size_t count = reasons_.size(); count > kMostReasons) {
      reasons_.resize(kMostReasons);
      reasons_.push_back(fmt::format("and {} more", count - kMostReasons));
    }
    return {{"limit_ratio", limit},
            {"passed", passed},
            {"message", passed ? changes_.front().words("within", limit) : join(reasons_, "; ")}};
  }

 private:
  struct Change {
    std::string subject;
    double ratio;

    std::string words(std::string_view relation, double limit) const {
      return fmt::format("the {} changed by {:+.2f}%, {} the limit of {:g}%", subject, 100 * ratio, relation,
                         100 * limit);
    }
  };

  void refuse(std::string reason) {
    if (std::ranges::find(reasons_, reason) == reasons_.end()) reasons_.push_back(std::move(reason));
  }

  void unknown(bool in_new_run, const std::string& subject) {
    refuse(fmt::format("the {}'s {} is unknown, so the limit cannot be checked",
                       in_new_run ? "new run" : "baseline", subject));
  }

  // A language model has no total, and its answers differ in length. So its stages' times for one token
  // are compared, over all answers. Says whether either side has any.
  bool check_tokens(const json& now, const json& before) {
    // An older saved document has only the last answer's.
    const bool has_all_answers = now.contains("doubts") && before.contains("doubts");
    bool has_any = false;
    for (const std::string stage : {"prefill", "generate"}) {
      const auto rate = [&](const json& model) {
        const double latest = model.at("figures").value(stage + "_tokens_per_second", 0.0);
        return has_all_answers ? model.at("figures").value(stage + "_overall_tokens_per_second", latest)
                               : latest;
      };
      if (rate(now) <= 0 && rate(before) <= 0) continue;
      has_any = true;
      if (rate(now) > 0 && rate(before) > 0) {
        changes_.push_back({stage + " time per token", (rate(before) / rate(now)) - 1});
      } else {
        unknown(rate(now) <= 0, stage + " time per token");
      }
    }
    return has_any;
  }

  // Precompiled graphs and runs without layers all look alike, so one "model" can be several.
  void check_loads(const std::vector<double>& now, const std::vector<double>& before,
                   const std::string& of_model) {
    if (now.empty() || before.empty() || before.front() <= 0 || (now.size() == 1 && before.size() == 1))
      return;
    if (now.size() != before.size()) {
      return refuse(fmt::format("the new run has {} and the baseline {}, which may be of different models",
                                counted(now.size(), "model load"), before.size()));
    }
    for (size_t i = 0; i < now.size(); ++i)
      changes_.push_back(
          {fmt::format("load that took {}{}", time_text(before[i]), of_model), (now[i] / before[i]) - 1});
  }

  std::vector<std::string> reasons_;
  std::vector<Change> changes_;
};

}  // namespace

json gate_json(const std::vector<ModelPair>& pairs, std::vector<std::string> doubts, double limit_ratio) {
  Gate gate(std::move(doubts));
  const bool is_alone = pairs.size() == 1;
  for (const auto& [now, before] : pairs) {
    if (now != nullptr && before != nullptr && now->at("vendor") == before->at("vendor"))
      gate.check(*now, *before, is_alone ? "" : " of " + model_title(*now), is_alone);
  }
  return gate.verdict(limit_ratio);
}

}  // namespace npud
