#pragma once

#include "core/model/profile.h"

namespace npud::vivante {

ProfileRules profile_rules();

}  // namespace npud::vivante
