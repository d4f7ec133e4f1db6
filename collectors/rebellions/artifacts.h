#pragma once

#include "core/model/artifact.h"

namespace npud::rebellions {

// The compiler's Debug Dump Binaries. They are encrypted, so only names tell anything.
ArtifactRules artifact_rules();

}  // namespace npud::rebellions
