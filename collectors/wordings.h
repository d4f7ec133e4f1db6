#pragma once

#include "collectors/accel/wording.h"
#include "collectors/ascend/wording.h"
#include "collectors/gaudi/wording.h"
#include "collectors/rebellions/wording.h"
#include "collectors/rockchip/wording.h"
#include "collectors/vivante/wording.h"

namespace npud {

// A default bundle holds no line of a vendor that is missing here.
inline const std::vector<Wording>& builtin_wordings() {
  static const std::vector<Wording> wordings{rockchip::wording(), vivante::wording(),    ascend::wording(),
                                             gaudi::wording(),    rebellions::wording(), accel::wording()};
  return wordings;
}

}  // namespace npud
