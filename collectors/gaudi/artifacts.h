#pragma once

#include "core/model/artifact.h"

namespace npud::gaudi {

ArtifactRules artifact_rules();

}  // namespace npud::gaudi
