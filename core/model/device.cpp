#include "core/model/device.h"

#include <algorithm>

namespace npud {
namespace {

int gravity(HealthState state) {
  switch (state) {
    case HealthState::kOk: return 0;
    case HealthState::kUnknown: return 1;
    case HealthState::kDegraded: return 2;
    case HealthState::kFailed: break;
  }
  return 3;
}

// Rows for different members that add up to the whole struct leave no member out.
template <typename Fields>
constexpr size_t distinct_members(const Fields& fields) {
  return std::ranges::count_if(fields, [&](const auto& field) {
    return std::ranges::count(fields, field.member, &Fields::value_type::member) == 1;
  });
}

static_assert(sizeof(Measurements) == (distinct_members(kPlainFields) * sizeof(Figure)) +
                                          (distinct_members(kLabelledFields) * sizeof(Figures)),
              "each field of Measurements needs one row in kDeviceMetrics");
static_assert(std::ranges::all_of(kDeviceMetrics, &DeviceMetric::labels_fit),
              "a row of kDeviceMetrics has labels that its field cannot fill");
static_assert(sizeof(Identity) == distinct_members(kIdentityFields) * sizeof(std::string),
              "each field of Identity needs one row in kIdentityFields");

}  // namespace

void Health::worsen(const Health& other) {
  if (gravity(other.state) > gravity(state) || (other.state == state && reason.empty())) *this = other;
}

Figure main_temperature(const Figures& sensors) {
  for (const char* name : {"npu", "soc"}) {
    if (sensors.contains(name)) return sensors.at(name);
  }
  Figure hottest;
  for (const auto& sensor : sensors) hottest = std::max(hottest, Figure(sensor.second));
  return hottest;
}

void Identity::fill_from(const Identity& other) {
  for (const auto& field : kIdentityFields) {
    if ((this->*field.member).empty()) this->*field.member = other.*field.member;
  }
}

void Measurements::fill_from(const Measurements& other) {
  for (const auto& field : kPlainFields) {
    if (!(this->*field.member)) this->*field.member = other.*field.member;
  }
  for (const auto& field : kLabelledFields) {
    (this->*field.member).insert((other.*field.member).begin(), (other.*field.member).end());
  }
}

}  // namespace npud
