#pragma once

#include "analysis/logs/rule_book.h"

namespace npud {

struct UserRules {
  std::shared_ptr<const RuleBook> book;  // With the built-in rules. Null if the user has none.
  size_t count = 0;
  std::string folder;
};

// The *.yaml and *.yml files of a folder, which need not exist, in the order of their names. Any mistake,
// also an example that its rule does not match, refuses them all.
Result<UserRules> load_user_rules(const std::string& folder, const Registry& registry);

}  // namespace npud
