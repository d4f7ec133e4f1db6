#include "core/base/phrases.h"

#include <gtest/gtest.h>

#include <random>

#include "core/base/text.h"

namespace npud {
namespace {

TEST(PhraseSearch, FindsEachPhraseAtEveryPlaceAndNoPartOfOne) {
  const Phrases phrases{"execution time:", "Run the ", "\xc2\xb5s per run"};
  for (const std::string phrase : {"execution time:", "Run the ", "\xc2\xb5s per run"}) {
    for (std::string before; before.size() < 20; before += '.') {
      EXPECT_TRUE(phrases.any_in(before + phrase)) << before << phrase;
      EXPECT_FALSE(phrases.any_in(before + phrase.substr(1))) << before << phrase;
      EXPECT_FALSE(phrases.any_in(before + phrase.substr(0, phrase.size() - 1))) << before << phrase;
    }
  }
  EXPECT_FALSE(phrases.any_in(""));
  EXPECT_THROW(Phrases{"abc"}, std::invalid_argument);
}

TEST(PhraseSearch, AgreesWithAPlainSearchWherePhrasesOverlap) {
  std::mt19937 random(1);
  const auto text_of = [&](size_t size) {
    std::string text;
    while (text.size() < size) text += "ab"[random() % 2];
    return text;
  };
  for (int round = 0; round < 5000; ++round) {
    const std::string one = text_of(4 + (random() % 10));
    const std::string other = text_of(4 + (random() % 10));
    const std::string text = text_of(random() % 80);
    ASSERT_EQ(Phrases({std::string_view(one), std::string_view(other)}).any_in(text),
              contains(text, one) || contains(text, other))
        << one << " or " << other << " in " << text;
  }
}

}  // namespace
}  // namespace npud
