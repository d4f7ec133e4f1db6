#pragma once

#include <functional>

#include "core/base/result.h"

namespace npud {

// Gives a file's text in pieces, as UTF-8 with no byte order mark, whether it was saved so, as UTF-16,
// or as either inside gzip. "-" is standard input.
MaybeError read_text(const std::string& path, const std::function<void(std::string_view)>& take);

// The path as messages spell it.
std::string input_name(const std::string& path);

}  // namespace npud
