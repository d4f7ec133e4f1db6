#include "core/base/shell.h"

#include <algorithm>
#include <cctype>

#include "core/base/text.h"

namespace npud {

std::string shell_word(std::string_view text) {
  const auto is_plain = [](unsigned char c) {
    return std::isalnum(c) != 0 || contains("_-+=:,./@%", std::string(1, static_cast<char>(c)));
  };
  if (!text.empty() && std::ranges::all_of(text, is_plain)) return std::string(text);
  const auto pieces = split(text, '\'');
  return "'" + join({pieces.begin(), pieces.end()}, R"('\'')") + "'";
}

}  // namespace npud
