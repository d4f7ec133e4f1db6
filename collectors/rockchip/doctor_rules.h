#pragma once

#include "core/model/doctor_rules.h"

namespace npud::rockchip {

DoctorRules doctor_rules();

}  // namespace npud::rockchip
