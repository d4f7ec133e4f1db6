#include "engine/devices/recent_samples.h"

#include <algorithm>
#include <cmath>

namespace npud {
namespace {

constexpr Duration kShortestSpacing = std::chrono::milliseconds(900);
constexpr std::array kSampleSeries{&DeviceHistory::utilization_ratio, &DeviceHistory::memory_used_bytes,
                                   &DeviceHistory::temperature_celsius, &DeviceHistory::power_watts,
                                   &DeviceHistory::frequency_hertz};

float packed(Figure value) {
  return value && std::abs(*value) < 1e30 ? static_cast<float>(*value) : NAN;
}

double to_thousandths(double value) {
  return std::round(value * 1000) / 1000;
}

Figure unpacked(float value) {
  return std::isnan(value) ? Figure() : to_thousandths(value);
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

RecentHistory RecentSamples::history(TimePoint now) const {
  RecentHistory result;
  for (const auto& [name, ring] : rings_) {
    DeviceHistory& device = result.devices[name];
    for (const Sample& sample : ring) {
      device.age_seconds.push_back(to_thousandths(to_seconds(now - sample.time)));
      for (size_t i = 0; i < kSampleSeries.size(); ++i)
        (device.*kSampleSeries.at(i)).push_back(unpacked(sample.figures.at(i)));
    }
    for (size_t core = 0; core < Sample{}.cores.size(); ++core) {
      if (std::ranges::all_of(ring, [&](const Sample& sample) { return std::isnan(sample.cores.at(core)); }))
        continue;
      for (const Sample& sample : ring)
        device.core_utilization_ratio[std::to_string(core)].push_back(unpacked(sample.cores.at(core)));
    }
  }
  return result;
}

}  // namespace npud
