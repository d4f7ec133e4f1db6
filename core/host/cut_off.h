#pragma once

#include <string>
#include <string_view>

#include "core/base/result.h"

// A tool can stop in the middle of its answer and still exit with 0.
namespace npud {

// Without a last line that lacks its newline, where "942" may be the start of "94227".
inline std::string_view whole_lines(std::string_view text) {
  return text.substr(0, text.rfind('\n') + 1);
}

inline bool ends_inside_a_line(std::string_view text) {
  return text.find_first_not_of(" \t\r", whole_lines(text).size()) != std::string_view::npos;
}

inline Error cut_off_error(const std::string& command) {
  return {ErrorKind::kParse, "the answer of " + command + " is cut off"};
}

}  // namespace npud
