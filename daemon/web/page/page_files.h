#pragma once

#include <optional>
#include <string_view>

#include "daemon/http/message.h"

namespace npud {

// The status page at "/" and the files that it loads. Nothing for any other path.
std::optional<Response> page_file(std::string_view path);

}  // namespace npud
