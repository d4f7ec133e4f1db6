#pragma once

#include <gmock/gmock.h>
#include <unistd.h>

#include <csignal>
#include <nlohmann/json.hpp>

#include "core/base/text.h"
#include "core/base/time.h"
#include "tests/support/daemon_rig.h"

namespace npud::testing {

using nlohmann::json;
using ::testing::ContainsRegex;
using ::testing::HasSubstr;
using ::testing::Not;

inline const std::string kQuickRockchip =
    "collectors: {rockchip: {interval: 20ms}, devfreq: {interval: 20ms}}";
inline const std::string kRknpuPresent = R"(npu_present{device="rknpu0"})";
inline const std::string kRknpuLoad = R"(npu_utilization_ratio{device="rknpu0",quality="measured"})";

inline std::vector<std::string> machine_names() {
  std::vector<std::string> names;
  std::ranges::transform(sim::all_machines(), std::back_inserter(names), &sim::Machine::name);
  return names;
}

inline std::string machine_test_name(const ::testing::TestParamInfo<std::string>& machine) {
  std::string name = machine.param;
  std::ranges::replace(name, '-', '_');
  return name;
}

}  // namespace npud::testing
