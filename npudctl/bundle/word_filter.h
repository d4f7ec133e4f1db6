#pragma once

#include <map>
#include <string>

#include "npudctl/bundle/vocabulary.h"

namespace npud {

// Takes the words that are not known out of npud's own sentences, which can quote a tool, a
// configuration file or a path.
class WordFilter {
 public:
  // Unknown words become kOmission, and unknown parts of a path "name1", the same each time.
  std::string apply(std::string_view text);
  // All of it is one path, whatever blanks it has.
  std::string apply_to_path(std::string_view path);

  Vocabulary vocabulary;

 private:
  std::string stand_in_for(std::string_view name);

  std::map<std::string, std::string, std::less<>> stand_ins_;
};

}  // namespace npud
