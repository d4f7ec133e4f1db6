#include "analysis/profiles/models.h"

#include <algorithm>
#include <iterator>

namespace npud {
namespace {

constexpr double kLeastSharedOperators = 0.5;

// Sorted hashes of a model's layers: by operator, with the name, and with the shape too.
using Fingerprint = std::array<std::vector<size_t>, 3>;

Fingerprint fingerprint_of(const ProfileReport* model) {
  Fingerprint print;
  for (const Layer& layer : model->layers) {
    std::string text;
    for (size_t level = 0; const std::string* part : {&layer.op, &layer.name, &layer.output_shapes}) {
      text += *part + "\n";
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
std::vector<Candidate> candidates_of(const std::vector<const ProfileReport*>& now,
                                     const std::vector<const ProfileReport*>& before) {
  std::vector<Fingerprint> old_prints;
  std::ranges::transform(before, std::back_inserter(old_prints), fingerprint_of);
  std::vector<Candidate> candidates;
  for (size_t i = 0; i < now.size(); ++i) {
    const Fingerprint print = fingerprint_of(now[i]);
    for (size_t j = 0; j < before.size(); ++j) {
      const double operators = shared_ratio(print[0], old_prints[j][0]);
      if (now[i]->vendor != before[j]->vendor || operators < kLeastSharedOperators) continue;
      candidates.push_back(
          {operators + shared_ratio(print[1], old_prints[j][1]) + shared_ratio(print[2], old_prints[j][2]), i,
           j});
    }
  }
  std::ranges::stable_sort(candidates, std::greater(), &Candidate::likeness);
  return candidates;
}

}  // namespace

std::vector<ModelPair> match_models(const ProfileReport& profile, const ProfileReport& baseline) {
  const auto now = models_of(profile);
  auto before = models_of(baseline);
  // However much it has changed, an only model is the one that is meant.
  if (now.size() == 1 && before.size() == 1) return {{now[0], before[0]}};
  std::vector<ModelPair> pairs;
  pairs.reserve(now.size());
  for (const ProfileReport* model : now) pairs.push_back({.now = model});
  for (const Candidate& candidate : candidates_of(now, before)) {
    const ProfileReport*& match = pairs[candidate.now].before;
    if (match == nullptr) std::swap(match, before[candidate.before]);
  }
  for (const ProfileReport* model : before) {
    if (model != nullptr) pairs.push_back({.before = model});
  }
  return pairs;
}

}  // namespace npud
