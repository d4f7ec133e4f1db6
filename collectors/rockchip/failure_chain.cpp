#include "collectors/rockchip/failure_chain.h"

#include <fmt/core.h>

#include "core/base/text.h"
#include "core/model/remembered.h"

namespace npud::rockchip {

std::optional<FailureChain> FailureChain::recall(const LogMemory& memory, const std::string& name) {
  const auto stored = memory.find(name);
  if (stored == memory.end()) return std::nullopt;
  const auto words = split_words(stored->second);
  if (words.size() != 5) return std::nullopt;
  const auto number = [&](size_t index) { return remembered_number(words[index]); };
  return FailureChain{number(0), number(1), number(2), number(3), number(4)};
}

void FailureChain::remember(LogMemory& memory, const std::string& name) const {
  memory[name] = fmt::format("{} {} {} {} {}", first_line, last_line, subject, stage, milliseconds);
}

void FailureChain::tie(Fault& fault) const {
  fault.key = std::to_string(first_line);
  fault.window_seconds = 24 * 3600;
}

std::string field_after(std::string_view text, std::string_view label) {
  const std::string_view rest = after(text, label).value_or("");
  return std::string(trim(rest.substr(0, rest.find(','))));
}

}  // namespace npud::rockchip
