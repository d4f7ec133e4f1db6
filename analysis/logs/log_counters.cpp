#include "analysis/logs/log_counters.h"

#include <algorithm>

namespace npud {
namespace {

constexpr Duration kIdleSeriesLifetime = std::chrono::hours(1);

}  // namespace

bool LogCounters::raise(Series& series, TimePoint now) {
  if (series.count == 0 && series_ >= kSeriesLimit) return false;
  if (series.count++ == 0) ++series_;
  series.last_change = now;
  return true;
}

// A few bytes tell most names apart. Those that share a place only cost a search.
LogCounters::Recent& LogCounters::recent_for(std::string_view component) {
  size_t mix = component.size();
  if (!component.empty()) {
    for (const unsigned char c : {component.front(), component[component.size() / 2], component.back()})
      mix = (mix * 31) + c;
  }
  return recent_[mix % recent_.size()];
}

bool LogCounters::count_line(const std::string& vendor, std::string_view component, LogLevel level,
                             TimePoint now) {
  Recent& recent = recent_for(component);
  if (recent.levels == nullptr || recent.component != component || recent.vendor != vendor) {
    auto& [known_vendor, components] = *lines_.try_emplace(vendor).first;
    auto levels = components.find(component);
    if (levels == components.end()) {
      if (series_ >= kSeriesLimit) return false;
      levels = components.emplace(component, Levels{}).first;
    }
    recent = {known_vendor, levels->first, &levels->second};
  }
  return raise(recent.levels->at(static_cast<size_t>(level)), now);
}

bool LogCounters::count_code(const std::string& vendor, const std::string& code, const std::string& name,
                             TimePoint now) {
  const std::array labels{vendor, code, name};
  return (series_ < kSeriesLimit || codes_.contains(labels)) && raise(codes_[labels], now);
}

void LogCounters::expire(TimePoint now) {
  recent_ = {};
  const auto drop_if_idle = [&](Series& series) {
    if (series.count != 0 && now - series.last_change > kIdleSeriesLifetime) {
      series = {};
      --series_;
    }
    return series.count == 0;
  };
  for (auto code = codes_.begin(); code != codes_.end();)
    code = drop_if_idle(code->second) ? codes_.erase(code) : ++code;
  for (auto& [vendor, components] : lines_) {
    for (auto component = components.begin(); component != components.end();) {
      size_t idle = 0;
      for (Series& series : component->second) idle += drop_if_idle(series) ? 1 : 0;
      component = idle == kLogLevelNames.size() ? components.erase(component) : ++component;
    }
  }
}

std::vector<LabelledCount> LogCounters::lines() const {
  std::vector<LabelledCount> counts;
  for (const auto& [vendor, components] : lines_) {
    for (const auto& [component, levels] : components) {
      for (size_t i = 0; i < levels.size(); ++i) {
        if (levels[i].count != 0)
          counts.push_back({{vendor, component, std::string(kLogLevelNames[i])}, levels[i].count});
      }
    }
  }
  return counts;
}

std::vector<LabelledCount> LogCounters::codes() const {
  std::vector<LabelledCount> counts;
  counts.reserve(codes_.size());
  for (const auto& [labels, series] : codes_) counts.push_back({labels, series.count});
  return counts;
}

}  // namespace npud
