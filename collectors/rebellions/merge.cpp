#include "collectors/rebellions/merge.h"

#include <fmt/core.h>

#include <algorithm>
#include <map>

#include "core/base/text.h"

namespace npud::rebellions {
namespace {

constexpr int kAtomThrottledState = 10;
constexpr int kAtomHungState = 12;

Die* find_die(const ListedDevice& row, std::vector<Die>& dies) {
  Die* best = nullptr;
  int best_score = 0;
  for (Die& die : dies) {
    const bool same_address =
        !row.identity.bus_id.empty() && row.identity.bus_id == die.reading.identity.bus_id;
    const int score = (same_address ? 2 : 0) + (row.name == die.reading.name ? 1 : 0);
    if (die.listed || score <= best_score) continue;
    best = &die;
    best_score = score;
  }
  return best;
}

// Later drivers insert "probing" at 2, and nothing tells which numbering is in use.
Health health_from_driver(const Die& die) {
  const int64_t status = *die.driver_status;
  const auto verdict = [&](HealthState state, std::string_view meaning) {
    return Health{state, fmt::format("the driver's status is {} ({})", status, meaning)};
  };
  switch (status) {
    case 0: return {HealthState::kOk};
    case 1: return verdict(HealthState::kDegraded, "busy");
    case 2: return verdict(HealthState::kDegraded, "starting");
    case 3:
      if (die.in_accel_class || (die.listed && die.listed->status == "in_reset")) {
        return verdict(HealthState::kDegraded, "starting");
      }
      return verdict(HealthState::kFailed, "a fault, or on later drivers starting");
    case 4: return verdict(HealthState::kFailed, "a fault, or shut down");
    case 5: return verdict(HealthState::kFailed, "shut down");
    default: return verdict(HealthState::kDegraded, "not ready");
  }
}

Health health_from_tool(const std::string& status) {
  const std::string word = lower_case(status);
  if (word == "normal") return {HealthState::kOk};
  const std::string reason = "rbln-smi reports the status " + status;
  if (word == "fault") return {HealthState::kFailed, reason};
  return {word == "in_reset" ? HealthState::kDegraded : HealthState::kUnknown, reason};
}

}  // namespace

void merge_listing(const Listing& listing, std::vector<Die>& dies) {
  for (const ListedDevice& row : listing.devices) {
    const bool name_is_free = !row.name.empty() && std::ranges::none_of(dies, [&](const Die& other) {
      return other.reading.name == row.name;
    });
    Die* die = find_die(row, dies);
    if (die == nullptr && !name_is_free) continue;
    if (die == nullptr) die = &dies.emplace_back(Die{.reading = {.name = row.name}});
    DeviceReading& reading = die->reading;
    if (reading.name_is_fallback && name_is_free) {
      reading.name = row.name;
      reading.name_is_fallback = false;
    }
    reading.identity.fill_from(row.identity);
    reading.identity.fill_from({.driver_version = listing.driver_version});
    reading.values.fill_from(row.values);
    die->listed = row;
  }
  std::ranges::sort(dies, natural_less, [](const Die& die) { return std::string_view(die.reading.name); });
}

void count_power_once(std::vector<Die>& dies) {
  std::map<std::string, DeviceReading*> first_by_card;
  for (Die& die : dies) {
    if (!die.listed) continue;
    const std::string& card = die.listed->card.empty() ? die.reading.identity.serial : die.listed->card;
    if (card.empty()) continue;
    DeviceReading* first = first_by_card.try_emplace(card, &die.reading).first->second;
    if (first == &die.reading) continue;
    if (!first->values.power_watts) first->values.power_watts = die.reading.values.power_watts;
    die.reading.values.power_watts.reset();
    die.reading.gaps.push_back(
        {"power", "it is measured for the whole card, and shown on the card's first die"});
  }
}

void judge_state(Die& die) {
  Health health{HealthState::kOk};
  const bool tool_has_status = die.listed && !die.listed->status.empty();
  if (tool_has_status) health.worsen(health_from_tool(die.listed->status));
  if (die.driver_status) health.worsen(health_from_driver(die));
  if (!tool_has_status && !die.driver_status) {
    health = {HealthState::kUnknown, "neither the driver nor rbln-smi gives its status"};
  }
  // P-states are documented for ATOM only. A healthy REBEL idles in P10.
  if (die.listed && die.listed->pstate && die.reading.identity.model.starts_with("RBLN-CA")) {
    die.reading.values.throttled["thermal"] = die.listed->pstate == kAtomThrottledState ? 1 : 0;
    if (die.listed->pstate == kAtomHungState) {
      health.worsen(
          {HealthState::kDegraded, "it is in P12, the minimal clock that follows a hang or an abort"});
    }
  }
  die.reading.health = health;
}

}  // namespace npud::rebellions
