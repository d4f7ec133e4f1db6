#pragma once

#include <gtest/gtest.h>

#include <algorithm>

#include "core/base/text.h"
#include "core/model/collector_spec.h"

// A vendor's debug rules, named by its `registration`.
namespace npud::testing {

template <auto Registration>
Result<DebugPlan> try_debug_plan(DebugRequest request) {
  request.folder = "/run1";
  return Registration().debug.plan(request);
}

template <auto Registration>
DebugPlan debug_plan(const DebugRequest& request) {
  auto plan = try_debug_plan<Registration>(request);
  EXPECT_TRUE(plan);
  return std::move(plan).value_or({});
}

// As the daemon sees the job: with the listed variables only.
template <auto Registration>
std::set<std::string> debug_switches_left_on(Environment environment) {
  const CollectorSpec spec = Registration();
  std::erase_if(environment, [&](const auto& entry) {
    return std::ranges::none_of(spec.variables,
                                [&](const auto& glob) { return matches_glob(glob, entry.first); });
  });
  return spec.debug.switches_left_on({.environment = environment});
}

}  // namespace npud::testing
