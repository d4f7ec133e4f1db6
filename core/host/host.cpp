#include "core/host/host.h"

#include <algorithm>

#include "core/base/text.h"

namespace npud {

std::string ToolCommand::text() const {
  return std::string(base_name(program)) + (arguments.empty() ? "" : " ") + join(arguments, " ");
}

std::string ToolOutput::last_words() const {
  constexpr size_t kLinesOfEach = 2;
  std::vector<std::string> words;
  for (const std::string_view stream : {std::string_view(err), std::string_view(out)}) {
    auto lines = split_lines(stream.substr(stream.size() - std::min<size_t>(stream.size(), 4096)));
    // Rules of a table and brackets of JSON say nothing.
    std::erase_if(lines, [](std::string_view line) { return split_words(line, " \t+-=|{}[],").empty(); });
    for (size_t i = lines.size() - std::min(lines.size(), kLinesOfEach); i < lines.size(); ++i) {
      words.push_back(printable(trim(lines[i]), 160));
    }
  }
  return words.empty() ? "" : ": " + join(words, " / ");
}

}  // namespace npud
