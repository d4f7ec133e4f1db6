#pragma once

#include "engine/devices/device_survey.h"
#include "engine/logs/history.h"

namespace npud {

// What is wrong with the devices now. `error_counts` are those of the survey before, and are brought
// up to date. The findings refer to `survey`.
PollFindings findings_of(const DeviceSurvey& survey, std::map<std::string, Figures>& error_counts);

}  // namespace npud
