#include "core/base/version.h"

namespace npud {

const char* version() {
  return NPUD_VERSION;
}

}  // namespace npud
