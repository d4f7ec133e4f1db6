#include "npudctl/bundle/word_filter.h"

#include <fmt/core.h>

#include <algorithm>

#include "core/base/text.h"
#include "npudctl/bundle/form.h"
#include "npudctl/bundle/secrets.h"
#include "npudctl/bundle/vendor_text.h"

namespace npud {
namespace {

constexpr std::string_view kBlanks = " \t\r\n";

// Also behind a quote or a bracket, as a shell's word or in a sentence.
std::optional<std::string_view> path_in(std::string_view word) {
  const size_t start = word.find_first_not_of("\"'(");
  if (start == std::string_view::npos || word[start] != '/') return std::nullopt;
  return word.substr(start, word.find_last_not_of("\"').,:;") + 1 - start);
}

}  // namespace

std::string WordFilter::apply(std::string_view text) {
  const std::string safer = without_secrets(text);
  std::string result;
  bool has_omitted = false;  // After an unknown word on its line, a number may be that word's value.
  for (std::string_view rest = safer; !rest.empty();) {
    const std::string_view blanks = rest.substr(0, rest.find_first_not_of(kBlanks));
    rest.remove_prefix(blanks.size());
    const std::string_view word = rest.substr(0, rest.find_first_of(kBlanks));
    rest.remove_prefix(word.size());
    has_omitted &= !contains(blanks, "\n");
    if (const auto path = path_in(word)) {
      const size_t start = word.find('/');
      result.append(blanks).append(word.substr(0, start)).append(apply_to_path(*path));
      result.append(word.substr(start + path->size()));
    } else if (vocabulary.knows(word) && !(has_omitted && std::ranges::any_of(word, is_digit))) {
      result.append(blanks).append(word);
    } else if (!std::exchange(has_omitted, true) || !result.ends_with(kOmission)) {
      result.append(blanks).append(kOmission);
    }
  }
  return result;
}

std::string WordFilter::apply_to_path(std::string_view path) {
  std::vector<std::string> parts;
  for (const std::string_view part : split(path, '/')) {
    // A user's name is for the pseudonyms, which know it by this place.
    const bool is_user = parts.size() == 2 && parts[1] == "home" && match_form({"%w"}, part) == part.size();
    const bool stays = is_user || vocabulary.knows(part) || is_vendors_name(part);
    parts.push_back(stays ? std::string(part) : stand_in_for(part));
  }
  return join(parts, "/");
}

std::string WordFilter::stand_in_for(std::string_view name) {
  const std::string_view extension = name.substr(std::min(name.rfind('.'), name.size()));
  const bool keeps_extension = extension.size() <= 5 && vocabulary.knows(extension);
  const std::string stand_in =
      fmt::format("name{}{}", stand_ins_.size() + 1, keeps_extension ? extension : "");
  return stand_ins_.emplace(name, stand_in).first->second;
}

}  // namespace npud
