#include "engine/logs/follow/log_names.h"

#include <algorithm>
#include <array>

#include "core/base/text.h"

namespace npud {
namespace {

bool starts_with_date(std::string_view text) {
  return std::ranges::any_of(std::array<std::string_view, 2>{"20######", "20##-##-##"}, [&](auto shape) {
    return std::ranges::equal(shape, text.substr(0, shape.size()), [](char wanted, char got) {
      return wanted == '#' ? is_digit(got) : wanted == got;
    });
  });
}

}  // namespace

std::string name_before_rotation(std::string_view name) {
  if (name.ends_with(".old") || name.ends_with(".bak")) return std::string(name.substr(0, name.size() - 4));
  const size_t stem_end = name.find_last_not_of("0123456789-_.");
  if (stem_end != std::string_view::npos && is_digit(name.back())) {
    const size_t suffix = name.find_first_of(".-", stem_end);
    if (suffix != std::string_view::npos) return std::string(name.substr(0, suffix));
  }
  const size_t extension = name.rfind('.');
  const size_t number =
      extension == std::string_view::npos || extension == 0 ? extension : name.rfind('.', extension - 1);
  if (number < extension && numbered(name.substr(number, extension - number), ".")) {
    return std::string(name.substr(0, number)).append(name.substr(extension));
  }
  return std::string(name);
}

std::string name_before_copying(std::string_view name) {
  const size_t extension = std::min(name.rfind('.'), name.size());
  const std::string_view stem = name.substr(0, extension);
  for (size_t at = stem.find_first_of("-_.", stem.find_last_not_of("0123456789-_.:T")); at < stem.size();
       at = stem.find_first_of("-_.", at + 1)) {
    if (starts_with_date(stem.substr(at + 1)))
      return name_before_rotation(std::string(stem.substr(0, at)).append(name.substr(extension)));
  }
  return name_before_rotation(name);
}

bool is_compressed(std::string_view name) {
  constexpr auto kEndings =
      std::to_array<std::string_view>({".gz", ".tgz", ".zip", ".xz", ".zst", ".bz2", ".lz4", ".tar"});
  return std::ranges::any_of(kEndings, [&](std::string_view ending) { return name.ends_with(ending); });
}

bool looks_like_a_log(std::string_view name) {
  return contains(name, ".log") || contains(name, ".txt");
}

bool has_wildcard(std::string_view path) {
  return path.find_first_of("*?[") != std::string_view::npos;
}

}  // namespace npud
