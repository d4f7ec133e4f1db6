#include "npudctl/bundle/system_files.h"

#include "core/base/text.h"

namespace npud {

std::optional<std::string> parse_os_name(std::string_view text) {
  std::optional<std::string> name;
  for (const std::string_view line : split_lines(text)) {
    const auto words = split_words(line, "=\"");
    if (words.size() > 1 && words[0] == "PRETTY_NAME") name = printable(words[1]);
  }
  return name;
}

std::vector<std::string_view> parse_persons(std::string_view text) {
  constexpr int64_t kFirstPersonsUid = 1000;
  std::vector<std::string_view> names;
  for (const std::string_view line : split_lines(text)) {
    const auto fields = split(line, ':');
    if (fields.size() > 2 && parse_integer(fields[2]) >= kFirstPersonsUid) names.push_back(fields[0]);
  }
  return names;
}

}  // namespace npud
