#include "core/base/quantity.h"

#include <gtest/gtest.h>

namespace npud {
namespace {

TEST(Quantities, TheSuffixGivesTheUnit) {
  using enum Quantity;
  EXPECT_EQ(parse_quantity("1.5KiB", kBytes), 1536);
  EXPECT_EQ(parse_quantity("2 GB", kBytes, "MiB"), 2147483648);
  EXPECT_EQ(parse_quantity("15.7GiB", kBytes), 16857746637);
  EXPECT_EQ(parse_quantity("768Mib", kBytes), 805306368);
  for (const char* text : {"21500000uW", "21500000\u00b5W", "21500mW", " 21.5 W "})
    EXPECT_EQ(parse_quantity(text, kWatts), 21.5) << text;
  EXPECT_EQ(parse_quantity("-12\u00b0C", kCelsius), -12);
  EXPECT_EQ(parse_quantity("104 %", kRatio), 1.04);
  EXPECT_EQ(parse_quantity("1650 MHz", kHertz), 1.65e9);
  EXPECT_FALSE(parse_quantity("36 C", kWatts, "W"));
}

TEST(Quantities, ABareNumberIsInTheCallersUnit) {
  using enum Quantity;
  EXPECT_EQ(parse_quantity("77", kBytes), 77);
  EXPECT_EQ(parse_quantity("1.5e+11", kBytes), 150e9);
  EXPECT_EQ(parse_quantity("3", kBytes, "MiB"), 3145728);
  EXPECT_EQ(parse_quantity("21500", kWatts, "mW"), 21.5);
  EXPECT_FALSE(parse_quantity("21500", kWatts));
}

TEST(Quantities, GarbageIsAbsent) {
  using enum Quantity;
  for (const Quantity quantity : {kCount, kRatio, kBytes, kWatts, kCelsius, kHertz}) {
    for (const char* text :
         {"", "N/A", "nan", "inf W", "-500", "1e300", "1e999", "3 apples", "1e308TiB", "W", "1|"})
      EXPECT_FALSE(parse_quantity(text, quantity)) << text;
  }
}

}  // namespace
}  // namespace npud
