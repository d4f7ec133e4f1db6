#pragma once

#include "core/model/artifact.h"

namespace npud::ascend {

ArtifactRules kernel_meta_rules();

}  // namespace npud::ascend
