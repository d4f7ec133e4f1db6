#pragma once

#include <nlohmann/json_fwd.hpp>
#include <vector>

// A document is about one model, and holds those of its log's others under "other_models".
namespace npud {

// The document's own comes first.
std::vector<const nlohmann::json*> models_of(const nlohmann::json& document);

// One of the two is null for a model that the other side lacks.
struct ModelPair {
  const nlohmann::json* now = nullptr;
  const nlohmann::json* before = nullptr;
};

// Each new model, in order, with the baseline's that is most like it; then the baseline's that are left.
std::vector<ModelPair> match_models(const nlohmann::json& profile, const nlohmann::json& baseline);

}  // namespace npud
