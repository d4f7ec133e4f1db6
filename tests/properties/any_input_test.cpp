#include <gtest/gtest.h>

#include "core/base/text.h"
#include "tests/fuzz/mutation.h"
#include "tests/fuzz/target.h"

namespace npud::fuzz {
namespace {

std::vector<std::string> target_names() {
  std::vector<std::string> names;
  for (const Target& target : all_targets()) names.push_back(target.name);
  return names;
}

// Each target makes its own checks, a valid exposition among them, and throws if one fails.
class AnyInput : public ::testing::TestWithParam<std::string> {
 protected:
  const Target& target = target_named(GetParam());
};

TEST_P(AnyInput, SeedsAndFindingsPass) {
  const Inputs seeds = target.seeds();
  EXPECT_GE(seeds.size(), 4U);
  for (const Inputs& inputs : {seeds, target.findings()}) {
    for (const auto& [name, input] : inputs) {
      SCOPED_TRACE(name);
      EXPECT_NO_THROW(EXPECT_TRUE(target.run(input)) << "it no longer reaches a parser");
    }
  }
}

TEST_P(AnyInput, DamagedSeedsPass) {
  constexpr size_t kTries = 300;
  const Inputs seeds = target.seeds();
  std::mt19937 random(1);  // NOLINT(bugprone-random-generator-seed): every run is the same
  size_t reached = 0;
  for (size_t i = 0; i < kTries; ++i) {
    std::string input = std::next(seeds.begin(), static_cast<ptrdiff_t>(random() % seeds.size()))->second;
    for (size_t changes = 1 + (i % 4); changes > 0; --changes) mutate(input, random);
    ASSERT_NO_THROW(reached += target.run(input) ? 1 : 0) << percent_encode(input);
  }
  EXPECT_GT(reached, kTries / 2);
}

INSTANTIATE_TEST_SUITE_P(Fuzz, AnyInput, ::testing::ValuesIn(target_names()),
                         [](const auto& test) { return test.param; });

}  // namespace
}  // namespace npud::fuzz
