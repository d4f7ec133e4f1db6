#include "npudctl/top/timeline.h"

#include <algorithm>
#include <cmath>

namespace npud::top {
namespace {

// As in the daemon, a reading expires after three of its intervals.
double sample_lifetime(const std::vector<double>& ages) {
  std::vector<double> spacings;
  for (size_t i = 1; i < ages.size(); ++i) spacings.push_back(ages[i - 1] - ages[i]);
  std::ranges::sort(spacings);
  return 3 * (spacings.empty() ? 5 : spacings[spacings.size() / 2]);
}

}  // namespace

void Timeline::add(const std::string& device, const std::string& figure, Stretch stretch) {
  auto& series = series_[{device, figure}];
  if (!series.empty()) stretch.from = std::max(stretch.from, series.back().to);
  if (stretch.from >= stretch.to) return;
  if (!series.empty() && series.back().to == stretch.from && series.back().value == stretch.value) {
    series.back().to = stretch.to;
  } else {
    series.push_back(stretch);
  }
  while (series.front().to < stretch.to - kKeptSeconds) series.pop_front();
}

void Timeline::add_series(const std::string& device, const std::string& figure,
                          const std::vector<double>& ages, const DeviceHistory::Series& values, double now) {
  const double lifetime = sample_lifetime(ages);
  for (size_t i = 0; i < std::min(ages.size(), values.size()); ++i) {
    const double from = now - ages[i];
    const double next = i + 1 < ages.size() ? now - ages[i + 1] : now;
    if (const Figure value = values[i]) add(device, figure, {from, std::min(next, from + lifetime), *value});
  }
}

void Timeline::add_history(const RecentHistory& history, double now) {
  for (const auto& [name, past] : history.devices) {
    add_series(name, kLoadFigure, past.age_seconds, past.utilization_ratio, now);
    add_series(name, kMemoryFigure, past.age_seconds, past.memory_used_bytes, now);
    add_series(name, kHeatFigure, past.age_seconds, past.temperature_celsius, now);
    add_series(name, kPowerFigure, past.age_seconds, past.power_watts, now);
    add_series(name, kClockFigure, past.age_seconds, past.frequency_hertz, now);
    for (const auto& [core, loads] : past.core_utilization_ratio)
      add_series(name, core_figure(core), past.age_seconds, loads, now);
  }
}

void Timeline::add_status(const std::vector<ShownDevice>& devices, double from, double to) {
  for (const ShownDevice& device : devices) {
    const auto add_known = [&](const std::string& figure, Figure value) {
      if (value) add(device.name, figure, {from, to, *value});
    };
    add_known(kLoadFigure, device.values.utilization_ratio);
    add_known(kMemoryFigure, device.values.memory_used_bytes);
    add_known(kHeatFigure, main_temperature(device.values.temperature_celsius));
    add_known(kPowerFigure, device.values.power_watts);
    add_known(kClockFigure, device.values.frequency_hertz);
    for (const auto& [core, load] : device.values.core_utilization_ratio) add_known(core_figure(core), load);
  }
}

std::vector<Figure> Timeline::columns(const std::string& device, const std::string& figure, Window window,
                                      int count) const {
  std::vector<Figure> means(std::max(count, 0));
  const auto found = series_.find({device, figure});
  if (found == series_.end()) return means;
  const auto& series = found->second;
  // Columns start at multiples of their length, so that the past keeps its shape as it scrolls.
  const double step = window.seconds_per_column;
  double from = (std::ceil(window.end / step) - count) * step;
  for (Figure& mean : means) {
    const double to = from + step;
    double sum = 0;
    double covered = 0;
    for (auto at = std::ranges::upper_bound(series, from, {}, &Stretch::to);
         at != series.end() && at->from < to; ++at) {
      const double overlap = std::min(at->to, to) - std::max(at->from, from);
      sum += at->value * overlap;
      covered += overlap;
    }
    if (covered > 0) mean = sum / covered;
    from = to;
  }
  return means;
}

}  // namespace npud::top
