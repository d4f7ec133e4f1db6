#include "engine/logs/log_counters.h"

#include <algorithm>

namespace npud {
namespace {

constexpr Duration kIdleSeriesLifetime = std::chrono::hours(1);

}  // namespace

void LineTally::count(const std::string& vendor, std::string_view component, LogLevel level) {
  // A few bytes tell most names apart. Those that share a place only cost a search.
  size_t mix = component.size();
  if (!component.empty()) {
    for (const unsigned char c : {component.front(), component[component.size() / 2], component.back()})
      mix = (mix * 31) + c;
  }
  uint16_t& likely = likely_entry_[mix % likely_entry_.size()];
  const auto fits = [&](const Entry& entry) {
    return entry.vendor == &vendor && entry.component == component;
  };
  size_t place = likely;
  if (place >= entries_.size() || !fits(entries_[place])) {
    place = std::ranges::find_if(entries_, fits) - entries_.begin();
    if (place == entries_.size()) entries_.push_back({&vendor, std::string(component)});
    likely = static_cast<uint16_t>(place);
  }
  ++entries_[place].by_level[static_cast<size_t>(level)];
}

void LogCounters::raise(Family& family, const Family::key_type& labels, uint64_t count, TimePoint now) {
  if (lines_.size() + codes_.size() >= kSeriesLimit && !family.contains(labels)) {
    dropped_["log_series"] += count;
    return;
  }
  Series& series = family[labels];
  series = {series.count + count, now};
}

void LogCounters::count_lines(const LineTally& tally, TimePoint now) {
  const std::lock_guard lock(mutex_);
  for (const auto& [vendor, component, by_level] : tally.entries()) {
    for (size_t i = 0; i < by_level.size(); ++i) {
      if (by_level[i] != 0)
        raise(lines_, {*vendor, component, std::string(kLogLevelNames[i])}, by_level[i], now);
    }
  }
}

void LogCounters::count_code(const std::string& vendor, const std::string& code, const std::string& name,
                             TimePoint now) {
  const std::lock_guard lock(mutex_);
  raise(codes_, {vendor, code, name}, 1, now);
}

void LogCounters::count_dropped(const std::string& reason, uint64_t count) {
  const std::lock_guard lock(mutex_);
  dropped_[reason] += count;
}

void LogCounters::expire(TimePoint now) {
  const std::lock_guard lock(mutex_);
  for (Family* family : {&lines_, &codes_})
    std::erase_if(*family,
                  [&](const auto& series) { return now - series.second.last_change > kIdleSeriesLifetime; });
}

std::vector<LabelledCount> LogCounters::list(const Family& family) const {
  const std::lock_guard lock(mutex_);
  std::vector<LabelledCount> counts;
  counts.reserve(family.size());
  for (const auto& [labels, series] : family) counts.push_back({labels, series.count});
  return counts;
}

std::map<std::string, uint64_t> LogCounters::dropped() const {
  const std::lock_guard lock(mutex_);
  return dropped_;
}

}  // namespace npud
