#pragma once

#include "core/model/debug_rules.h"
#include "core/model/doctor_rules.h"

namespace npud::gaudi {

DoctorRules doctor_rules();
std::vector<JobProblem> check_job(const ProcessInfo& job, const std::vector<DeviceReading>& devices);

}  // namespace npud::gaudi
