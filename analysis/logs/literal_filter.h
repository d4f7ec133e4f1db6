#pragma once

#include <bitset>
#include <cstdint>
#include <map>
#include <string>
#include <string_view>

namespace npud {

// Tells in one pass whether a line holds any of many texts, so that a foreign line costs the same
// however many rules there are.
class LiteralFilter {
 public:
  static constexpr size_t kShortest = 3;

  // It must have kShortest bytes at least.
  void add(std::string_view literal);
  bool any_in(std::string_view text) const;

 private:
  std::bitset<size_t{1} << 16U> slots_;
  std::multimap<uint32_t, std::string> literals_;  // By their first bytes.
};

}  // namespace npud
