#pragma once

#include <string_view>

#include "core/model/device.h"

// The driver's `status` file.
namespace npud::gaudi {

// The only state in which the firmware answers.
bool is_operational(std::string_view status);
Health health_of_status(std::string_view status);

}  // namespace npud::gaudi
