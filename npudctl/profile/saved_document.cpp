#include "npudctl/profile/saved_document.h"

#include <fmt/core.h>

#include <algorithm>
#include <nlohmann/json.hpp>

#include "core/base/text.h"
#include "core/model/profile.h"

namespace npud {
namespace {

using nlohmann::json;

constexpr size_t kMostSavedModels = 1024;

// "key?" may be absent, and "*" is any key.
constexpr std::string_view kDocumentShape = R"({
  "vendor": "text", "source?": "text", "timestamp_seconds?": "figure",
  "models": "count", "model": "count", "runs": "count", "dropped_layers": "count", "excerpt": "flag",
  "total_seconds?": "figure", "min_seconds?": "figure", "max_seconds?": "figure",
  "deviation_seconds?": "figure", "warm_up_seconds?": "figure",
  "timed_by?": "text", "may_be_partial?": "flag", "seconds_by_load?": ["figure"],
  "dropped_models?": "count", "doubts?": ["text"],
  "layers": [{
    "id": "integer", "name": "text", "op": "text", "target": "target", "seconds": "figure or null",
    "fallback": "flag", "op_is_unnamed?": "flag", "data_type?": "text", "input_shapes?": "text",
    "output_shapes?": "text", "npu_cycles?": "figure", "ddr_cycles?": "figure", "total_cycles?": "figure",
    "idle_cycles?": "figure", "mac_utilization_ratio?": "figure", "memory_traffic_bytes?": "figure",
    "core_split?": ["figure"]}],
  "targets": [{"target": "target", "layers": "count", "seconds?": "figure"}],
  "operators": [{"op": "text", "target": "target", "layers": "count", "seconds?": "figure"}],
  "load_fallbacks": [{"op?": "text", "count": "count", "evidence": "text"}],
  "threads?": {"variable": "text", "current?": "integer", "max?": "integer", "best?": "integer",
               "trials": [{"threads": "integer", "seconds": "figure"}]},
  "figures": {"*": "figure"}, "facts": {"*": "text"},
  "findings": [{"id": "text", "message": "text", "evidence": ["text"], "layer_ids": ["integer"],
                "seconds_at_stake?": "figure", "fix?": "text"}]})";

// What the value should have been; empty if it is.
std::string_view expected_of(const json& value, const std::string& kind) {
  if (kind == "text") return value.is_string() ? "" : "text";
  if (kind == "flag") return value.is_boolean() ? "" : "true or false";
  if (kind == "integer") return value.is_number_integer() ? "" : "a whole number";
  if (kind == "count") return value.is_number_integer() && value.get<double>() >= 0 ? "" : "a count";
  if (kind == "target") {
    const bool known = value.is_string() && std::ranges::count(kTargetNames, value.get<std::string>()) > 0;
    return known ? "" : "npu, shader, gpu or cpu";
  }
  if (kind == "figure or null" && value.is_null()) return "";
  return value.is_number() && value.get<double>() >= 0 ? "" : "a number that is not negative";
}

Error wrong_key(const std::string& where, std::string_view problem) {
  return {ErrorKind::kParse, fmt::format("{} {}", where.empty() ? "." : where, problem)};
}

MaybeError copy_checked(const json& value, const json& shape, const std::string& where, json& copy);

MaybeError copy_members(const json& value, const json& shape, const std::string& where, json& copy) {
  if (!value.is_object()) return wrong_key(where, "must be an object");
  copy = json::object();
  if (shape.contains("*")) {
    for (const auto& [key, member] : value.items()) {
      const std::string name = printable(key);
      if (auto error = copy_checked(member, shape.at("*"), where + "." + name, copy[name])) return error;
    }
    return std::nullopt;
  }
  for (const auto& [pattern, inner] : shape.items()) {
    const std::string key = pattern.substr(0, pattern.find('?'));
    if (value.contains(key)) {
      if (auto error = copy_checked(value.at(key), inner, where + "." + key, copy[key])) return error;
    } else if (key == pattern) {
      return wrong_key(where + "." + key, "is missing");
    }
  }
  return std::nullopt;
}

MaybeError copy_checked(const json& value, const json& shape, const std::string& where, json& copy) {
  if (shape.is_object()) return copy_members(value, shape, where, copy);
  if (shape.is_array()) {
    if (!value.is_array()) return wrong_key(where, "must be a list");
    copy = json::array();
    for (size_t i = 0; i < value.size(); ++i) {
      if (auto error = copy_checked(value[i], shape[0], fmt::format("{}[{}]", where, i), copy.emplace_back()))
        return error;
    }
    return std::nullopt;
  }
  const std::string_view expected = expected_of(value, shape.get_ref<const std::string&>());
  if (!expected.empty()) return wrong_key(where, fmt::format("must be {}", expected));
  copy = value.is_string() ? json(printable(value.get_ref<const std::string&>(), 2048)) : value;
  return std::nullopt;
}

}  // namespace

Result<json> checked_document(const json& saved) {
  json copy;
  json shape = json::parse(kDocumentShape);
  shape["other_models?"] = json::array({json::parse(kDocumentShape)});
  if (auto error = copy_checked(saved, shape, "", copy)) return *error;
  if (copy.at("layers").size() > Run::kMostLayers)
    return wrong_key(".layers", fmt::format("has more than {} entries", Run::kMostLayers));
  if (copy.contains("other_models") && copy.at("other_models").size() > kMostSavedModels)
    return wrong_key(".other_models", fmt::format("has more than {} entries", kMostSavedModels));
  return copy;
}

}  // namespace npud
