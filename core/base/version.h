#pragma once

namespace npud {

const char* version();

}  // namespace npud
