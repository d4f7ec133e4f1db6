#include <gmock/gmock.h>

#include "analysis/logs/rule_examples.h"
#include "collectors/registry.h"

namespace npud {
namespace {

TEST(BuiltinRules, MatchTheirExamples) {
  const RuleBook book(builtin_collectors());
  size_t rules = 0;
  for (size_t vendor = 0; vendor < book.vendors().size(); ++vendor) {
    for (const Rule& rule : book.rules_of(vendor).rules) {
      ++rules;
      EXPECT_THAT(check_examples(rule, book), ::testing::IsEmpty());
    }
  }
  EXPECT_GT(rules, 100U);
}

}  // namespace
}  // namespace npud
