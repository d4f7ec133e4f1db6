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
