#include "collectors/gaudi/chain.h"

#include <fmt/core.h>

#include <algorithm>

#include "core/base/text.h"
#include "core/model/remembered.h"

namespace npud::gaudi {
namespace {

constexpr size_t kMostChains = 48;
constexpr size_t kMostDigestBytes = 108;

// FNV-1a, since a stored digest must mean the same to the next build.
std::string digest_of(std::string_view text) {
  uint32_t hash = 2166136261U;
  for (const char c : text) hash = (hash ^ static_cast<unsigned char>(c)) * 16777619U;
  return fmt::format("{:08x},", hash);
}

}  // namespace

bool Chain::has_seen(std::string_view text) const {
  return contains(seen, digest_of(text));
}

void Chain::see(std::string_view text) {
  if (seen.size() < kMostDigestBytes && !has_seen(text)) seen += digest_of(text);
}

std::optional<Chain> recall(const LogMemory& memory, std::string_view name) {
  const auto entry = memory.find(name);
  if (entry == memory.end()) return std::nullopt;
  const auto parts = split(entry->second, '|');
  if (parts.size() != 8) return std::nullopt;
  const auto small = [&](size_t index) { return static_cast<int>(parse_integer(parts[index]).value_or(0)); };
  return Chain{.line = remembered_number(parts[0]),
               .at = parse_number(parts[1]).value_or(0),
               .ordinal = remembered_number<int>(parts[2]),
               .status = small(3),
               .kind = static_cast<EventKind>(static_cast<size_t>(small(4)) % kEventKindNames.size()),
               .is_open = small(5) != 0,
               .key = std::string(parts[6]),
               .seen = std::string(parts[7])};
}

void remember(LogMemory& memory, const std::string& name, const Chain& chain) {
  memory[name] = fmt::format("{}|{}|{}|{}|{}|{:d}|{}|{}", chain.line, chain.at, chain.ordinal, chain.status,
                             static_cast<int>(chain.kind), chain.is_open, chain.key, chain.seen);
  if (memory.size() <= kMostChains) return;
  memory.erase(std::ranges::min_element(
      memory, {}, [](const auto& entry) { return leading_integer(entry.second).value_or(0); }));
}

}  // namespace npud::gaudi
