#include "core/base/text.h"

#include <gtest/gtest.h>

#include "core/base/time.h"

namespace npud {
namespace {

using namespace std::chrono_literals;

TEST(Text, NumbersMustFillTheText) {
  EXPECT_EQ(parse_number(" 12.5\n"), 12.5);
  EXPECT_EQ(parse_integer("2736000000\n"), 2736000000);
  EXPECT_EQ(parse_integer("0x19e5", 16), 0x19e5);
  for (const char* bad : {"", "12 W", "nan", "inf", "1e999", "--1"}) EXPECT_FALSE(parse_number(bad)) << bad;
  EXPECT_FALSE(parse_integer("99999999999999999999"));
}

TEST(Text, NumberedNamesHaveOnlyDigitsAfterThePrefix) {
  EXPECT_EQ(numbered("accel12", "accel"), 12);
  EXPECT_FALSE(numbered("accel_controlD1", "accel"));
  EXPECT_FALSE(numbered("accel", "accel"));
}

TEST(Text, NaturalOrderComparesNumbersByValue) {
  EXPECT_TRUE(natural_less("gaudi2", "gaudi10"));
  EXPECT_TRUE(natural_less("ascend1.1", "ascend10.0"));
  EXPECT_TRUE(natural_less("core2", "core01"));
  EXPECT_FALSE(natural_less("a1", "a1"));
}

TEST(Text, PrintableKeepsTextAndReplacesEverythingElse) {
  EXPECT_EQ(printable("模型 µs"), "模型 µs");
  EXPECT_EQ(printable("a\x1b[0m\tb"), "a\uFFFD[0m b");
  EXPECT_EQ(printable("\xc0\xaf"), "\uFFFD\uFFFD");            // overlong
  EXPECT_EQ(printable("\xed\xa0\x80"), "\uFFFD\uFFFD\uFFFD");  // surrogate
  EXPECT_EQ(printable("\xc2\x9b"), "\uFFFD");                  // a one-character CSI
  EXPECT_EQ(printable("\xe6\xa8x\xf0\x9f\x98\x80\xf0\x9f"), "\uFFFD\uFFFDx\U0001F600\uFFFD\uFFFD");
  EXPECT_EQ(printable("ab模型", 6), "ab模...");
}

TEST(Text, CsvCellsLoseTheirQuotesAndBlanks) {
  using Cells = std::vector<std::string>;
  EXPECT_EQ(split_csv(R"(0, "a, ""b""" ,, 36 C,)"), (Cells{"0", R"(a, "b")", "", "36 C", ""}));
  EXPECT_EQ(split_csv(","), (Cells{"", ""}));
  EXPECT_EQ(split_csv(""), Cells{});
}

TEST(Durations, NeedAUnit) {
  EXPECT_EQ(parse_duration("500ms"), 500ms);
  EXPECT_EQ(parse_duration("1.5s"), 1500ms);
  EXPECT_EQ(parse_duration("1m30s"), 90s);
  EXPECT_EQ(parse_duration("5 s"), 5s);
  for (const char* bad : {"5", "", "s", "-1s", "1m30", "5 parsecs", "99999999999999d"}) {
    EXPECT_FALSE(parse_duration(bad)) << bad;
  }
  EXPECT_EQ(format_duration(90s), "90s");
  EXPECT_EQ(format_duration(120s), "2m");
}

}  // namespace
}  // namespace npud
