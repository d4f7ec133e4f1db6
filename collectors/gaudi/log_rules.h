#pragma once

#include "core/model/log_rules.h"

namespace npud::gaudi {

LogRules log_rules();
bool console_repeats_files(const ProcessInfo& job);

}  // namespace npud::gaudi
