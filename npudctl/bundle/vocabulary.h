#pragma once

#include <string>
#include <string_view>
#include <unordered_set>

namespace npud {

// The words that npud, drivers and runtimes use. What is made only of those and of numbers tells
// nothing of a user's.
class Vocabulary {
 public:
  // For text that is shared anyway.
  void learn(std::string_view text);
  // Takes "rtStreamSynchronize", "retCode=0x31," and whole sentences alike.
  bool knows(std::string_view text) const;

 private:
  std::unordered_set<std::string> learnt_;
};

}  // namespace npud
