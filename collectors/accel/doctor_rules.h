#pragma once

#include "core/model/doctor_rules.h"

namespace npud::accel {

DoctorRules doctor_rules();

}  // namespace npud::accel
