#pragma once

#include <gmock/gmock.h>

#include <nlohmann/json.hpp>

#include "analysis/profiles/profile_json.h"

namespace npud::testing {

using nlohmann::json;
using ::testing::ContainsRegex;
using ::testing::HasSubstr;
using ::testing::Not;

inline Layer timed_layer(int64_t id, std::string name, std::string op, double microseconds) {
  return {.id = id, .name = std::move(name), .op = std::move(op), .seconds = microseconds / 1e6};
}

inline ProfileReport document_of(const Profile& profile) {
  CollectorSpec vendor;
  vendor.name = "acme";
  vendor.profiles.advice["cpu_fallback"] = "Replace the operator.";
  return report_of(profile, vendor);
}

inline ProfileReport run_document(std::vector<Layer> layers, bool complete = true) {
  Profile profile;
  profile.run({.layers = std::move(layers), .complete = complete});
  return document_of(profile);
}

inline std::string saved_text(const ProfileReport& report) {
  return profile_json(report).dump(2);
}

// Has every key that a document can have.
inline ProfileReport full_document() {
  Layer conv = timed_layer(1, std::string(200, 'n'), std::string(60, 'C'), 300);
  conv.data_type = "INT8";
  conv.input_shapes = conv.output_shapes = "(1,3)";
  conv.npu_cycles = conv.idle_cycles = conv.memory_traffic_bytes = 10;
  conv.ddr_cycles = conv.total_cycles = 40;
  conv.mac_utilization_ratio = 0.5;
  conv.core_split = {1, 0};
  Layer gather = timed_layer(2, "pick", "Gather", 600);
  gather.target = Target::kCpu;
  gather.fallback = true;
  Profile profile;
  profile.run({.layers = {conv}});
  profile.run({.layers = {conv, gather, {.id = 3, .op = "Mystery", .op_is_unnamed = true}}});
  profile.summary({5, 0.001, 0.0009, 0.0012, 0.0001, 2});
  profile.load_fallbacks({{"Erf", 2, "Erf is not supported"}});
  profile.thread_search({1, 2, {{1, 0.002}, {2, 0.0019}}, "THREADS"});
  profile.figure("generate_tokens_per_second", 12.5);
  profile.fact("runtime_version", "1.2");
  return document_of(profile);
}

}  // namespace npud::testing
