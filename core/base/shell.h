#pragma once

#include <string>
#include <string_view>

namespace npud {

// Any text as one word of a POSIX shell, quoted only where it must be.
std::string shell_word(std::string_view text);

}  // namespace npud
