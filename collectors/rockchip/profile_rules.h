#pragma once

#include "core/model/profile.h"

namespace npud::rockchip {

ProfileRules profile_rules();

}  // namespace npud::rockchip
