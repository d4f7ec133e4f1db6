#pragma once

#include <cstdint>
#include <map>
#include <string>
#include <variant>
#include <vector>

#include "core/base/time.h"

namespace npud {

enum class OptionType { kFlag, kCount, kDuration, kPath, kList };

// std::monostate is an option that is not set and has no default.
using OptionValue =
    std::variant<std::monostate, bool, int64_t, Duration, std::string, std::vector<std::string>>;

// A configuration key under collectors.<name>.
struct OptionSpec {
  std::string name;
  OptionType type = OptionType::kFlag;
  OptionValue default_value;
  std::string help;
};

// A collector's options, with the defaults filled in.
struct Options {
  std::map<std::string, OptionValue> values;

  bool flag(const std::string& name) const { return find<bool>(name).value_or(false); }
  std::optional<int64_t> count(const std::string& name) const { return find<int64_t>(name); }
  std::optional<Duration> duration(const std::string& name) const { return find<Duration>(name); }
  std::optional<std::string> path(const std::string& name) const { return find<std::string>(name); }
  std::vector<std::string> list(const std::string& name) const {
    return find<std::vector<std::string>>(name).value_or(std::vector<std::string>());
  }

  bool operator==(const Options&) const = default;

 private:
  template <typename T>
  std::optional<T> find(const std::string& name) const {
    const auto entry = values.find(name);
    if (entry == values.end() || !std::holds_alternative<T>(entry->second)) return std::nullopt;
    return std::get<T>(entry->second);
  }
};

}  // namespace npud
