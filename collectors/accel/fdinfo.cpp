#include "collectors/accel/fdinfo.h"

#include "core/base/text.h"

namespace npud::accel {
namespace {

constexpr size_t kMostEngines = 64;

// A sum that one bad term makes unknown, rather than too small.
class MemorySum {
 public:
  void add(std::string_view size) {
    const Figure bytes = parse_memory_size(size);
    ++terms_;
    spoilt_ = spoilt_ || !bytes;
    bytes_ += bytes.value_or(0);
  }
  int terms() const { return terms_; }
  Figure total() const { return terms_ > 0 && !spoilt_ ? Figure(bytes_) : std::nullopt; }

 private:
  double bytes_ = 0;
  int terms_ = 0;
  bool spoilt_ = false;
};

struct MemoryKeys {
  MemorySum allocated;
  MemorySum total;
  MemorySum resident;
  MemorySum legacy;

  void take(std::string_view key, std::string_view value) {
    if (key.ends_with("-internal-alloc") || key.ends_with("-external-alloc")) allocated.add(value);
    if (key.starts_with("drm-total-") && !key.starts_with("drm-total-cycles-")) total.add(value);
    if (key.starts_with("drm-resident-")) resident.add(value);
    if (key.starts_with("drm-memory-")) legacy.add(value);
  }

  Figure in_use() const {
    // The amdxdna builds that print these keys count heap buffers twice in the total.
    if (allocated.terms() > 0) return allocated.total();
    if (total.terms() > 0) return total.total();
    return resident.terms() > 0 ? resident.total() : legacy.total();
  }
};

std::optional<int64_t> parse_nanoseconds(std::string_view text) {
  if (text.ends_with("ns")) text.remove_suffix(2);
  const auto count = parse_integer(text);
  return count >= 0 ? count : std::nullopt;
}

}  // namespace

Figure parse_memory_size(std::string_view text) {
  const auto words = split_words(text);
  const auto count = words.empty() || words.size() > 2 ? std::nullopt : parse_integer(words[0]);
  if (!count || *count < 0) return std::nullopt;
  const auto number = static_cast<double>(*count);
  if (words.size() == 1) return number;
  if (words[1] == "KiB") return number * 0x1p10;
  if (words[1] == "MiB") return number * 0x1p20;
  if (words[1] == "GiB") return number * 0x1p30;
  return std::nullopt;
}

ClientStats parse_fdinfo(std::string_view text) {
  ClientStats stats;
  MemoryKeys memory;
  std::map<std::string_view, int64_t> capacities;
  for (const std::string_view line : split_lines(text)) {
    const auto pair = split_pair(line, ':');
    if (!pair) continue;
    const auto [key, value] = *pair;
    if (key == "drm-driver") {
      stats.driver = value;
    } else if (key == "drm-pdev") {
      stats.pci_address = lower_case(value);
    } else if (key == "drm-client-id") {
      stats.client_id = parse_integer(value);
    } else if (key.starts_with("drm-engine-capacity-")) {
      capacities[*after(key, "drm-engine-capacity-")] = parse_integer(value).value_or(1);
    } else if (key.starts_with("drm-engine-")) {
      const auto busy = parse_nanoseconds(value);
      if (busy && stats.engines.size() < kMostEngines) {
        stats.engines[std::string(*after(key, "drm-engine-"))].busy_nanoseconds = *busy;
      }
    } else {
      memory.take(key, value);
    }
  }
  for (auto& [name, engine] : stats.engines) {
    if (capacities[name] > 1) engine.capacity = capacities[name];
  }
  stats.memory_bytes = memory.in_use();
  return stats;
}

}  // namespace npud::accel
