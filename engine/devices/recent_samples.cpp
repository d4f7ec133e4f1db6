#include "engine/devices/recent_samples.h"

#include <algorithm>
#include <cmath>
#include <nlohmann/json.hpp>

#include "core/base/text.h"

namespace npud {
namespace {

constexpr Duration kShortestSpacing = std::chrono::milliseconds(900);
constexpr auto kSampleKeys = std::to_array<const char*>(
    {"utilization_ratio", "memory_used_bytes", "temperature_celsius", "power_watts", "frequency_hertz"});

float packed(Figure value) {
  return value && std::abs(*value) < 1e30 ? static_cast<float>(*value) : NAN;
}

nlohmann::json unpacked(float value) {
  return std::isnan(value) ? nlohmann::json() : nlohmann::json(std::round(double{value} * 1000) / 1000);
}

}  // namespace

void RecentSamples::add(const DeviceReading& device, TimePoint now) {
  auto& ring = rings_[device.name];
  if (!ring.empty() && now - ring.back().time < kShortestSpacing) return;
  if (ring.size() == kLimit) ring.pop_front();
  const Measurements& values = device.values;
  Sample sample{now,
                {packed(values.utilization_ratio), packed(values.memory_used_bytes),
                 packed(main_temperature(values.temperature_celsius)), packed(values.power_watts),
                 packed(values.frequency_hertz)}};
  for (size_t core = 0; core < sample.cores.size(); ++core) {
    const auto load = values.core_utilization_ratio.find(std::to_string(core));
    sample.cores.at(core) = load == values.core_utilization_ratio.end() ? NAN : packed(load->second);
  }
  ring.push_back(sample);
}

nlohmann::json RecentSamples::to_json(TimePoint now) const {
  auto result = nlohmann::json::object();
  for (const auto& [name, ring] : rings_) {
    auto& device = result[printable(name)];
    device["core_utilization_ratio"] = nlohmann::json::object();
    for (const Sample& sample : ring) {
      device["age_seconds"].push_back(unpacked(static_cast<float>(to_seconds(now - sample.time))));
      for (size_t i = 0; i < kSampleKeys.size(); ++i)
        device[kSampleKeys.at(i)].push_back(unpacked(sample.figures.at(i)));
    }
    for (size_t core = 0; core < Sample{}.cores.size(); ++core) {
      if (std::ranges::all_of(ring, [&](const Sample& sample) { return std::isnan(sample.cores.at(core)); }))
        continue;
      for (const Sample& sample : ring)
        device["core_utilization_ratio"][std::to_string(core)].push_back(unpacked(sample.cores.at(core)));
    }
  }
  return result;
}

}  // namespace npud
