#include "npudctl/profile/models.h"

#include <algorithm>
#include <iterator>
#include <nlohmann/json.hpp>

namespace npud {
namespace {

using nlohmann::json;

constexpr double kLeastSharedOperators = 0.5;

// Sorted hashes of a model's layers: by operator, with the name, and with the shape too.
using Fingerprint = std::array<std::vector<size_t>, 3>;

Fingerprint fingerprint_of(const json* model) {
  Fingerprint print;
  for (const json& layer : model->at("layers")) {
    std::string text;
    for (size_t level = 0; const char* key : {"op", "name", "output_shapes"}) {
      text += layer.value(key, "") + "\n";
      print.at(level++).push_back(std::hash<std::string>()(text));
    }
  }
  for (auto& hashes : print) std::ranges::sort(hashes);
  return print;
}

double shared_ratio(const std::vector<size_t>& left, const std::vector<size_t>& right) {
  if (left.empty() && right.empty()) return 1;
  std::vector<size_t> shared;
  std::ranges::set_intersection(left, right, std::back_inserter(shared));
  return 2 * static_cast<double>(shared.size()) / static_cast<double>(left.size() + right.size());
}

struct Candidate {
  double likeness;
  size_t now;
  size_t before;
};

// The likeliest first. Among equals, the order of the runs decides.
std::vector<Candidate> candidates_of(const std::vector<const json*>& now,
                                     const std::vector<const json*>& before) {
  std::vector<Fingerprint> old_prints;
  std::ranges::transform(before, std::back_inserter(old_prints), fingerprint_of);
  std::vector<Candidate> candidates;
  for (size_t i = 0; i < now.size(); ++i) {
    const Fingerprint print = fingerprint_of(now[i]);
    for (size_t j = 0; j < before.size(); ++j) {
      const double operators = shared_ratio(print[0], old_prints[j][0]);
      if (now[i]->at("vendor") != before[j]->at("vendor") || operators < kLeastSharedOperators) continue;
      candidates.push_back(
          {operators + shared_ratio(print[1], old_prints[j][1]) + shared_ratio(print[2], old_prints[j][2]), i,
           j});
    }
  }
  std::ranges::stable_sort(candidates, std::greater(), &Candidate::likeness);
  return candidates;
}

}  // namespace

std::vector<const json*> models_of(const json& document) {
  std::vector<const json*> models{&document};
  if (!document.contains("other_models")) return models;
  for (const json& other : document.at("other_models")) models.push_back(&other);
  return models;
}

std::vector<ModelPair> match_models(const json& profile, const json& baseline) {
  const auto now = models_of(profile);
  auto before = models_of(baseline);
  // However much it has changed, an only model is the one that is meant.
  if (now.size() == 1 && before.size() == 1) return {{now[0], before[0]}};
  std::vector<ModelPair> pairs;
  pairs.reserve(now.size());
  for (const json* model : now) pairs.push_back({.now = model});
  for (const Candidate& candidate : candidates_of(now, before)) {
    const json*& match = pairs[candidate.now].before;
    if (match == nullptr) std::swap(match, before[candidate.before]);
  }
  for (const json* model : before) {
    if (model != nullptr) pairs.push_back({.before = model});
  }
  return pairs;
}

}  // namespace npud
