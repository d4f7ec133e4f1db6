#include "collectors/rebellions/log_rules.h"

#include "core/base/text.h"

namespace npud::rebellions {
namespace {

constexpr std::string_view kRulesText =
#include "rules.yaml.inc"
    ;

// "INFO [rebel-compiler] text", behind anything.
std::optional<LogLevel> compiler_level(std::string_view text) {
  constexpr auto kLevels =
      std::to_array<std::pair<std::string_view, LogLevel>>({{"INFO", LogLevel::kInfo},
                                                            {"WARNING", LogLevel::kWarning},
                                                            {"DEBUG", LogLevel::kDebug},
                                                            {"ERROR", LogLevel::kError},
                                                            {"CRITICAL", LogLevel::kCritical}});
  const size_t tag = text.find("[rebel-compiler]");
  if (tag == std::string_view::npos) return std::nullopt;
  const std::string_view before = trim(text.substr(0, tag));
  for (const auto& [word, level] : kLevels) {
    if (before.ends_with(word)) return level;
  }
  return std::nullopt;
}

bool read_compiler_header(const LogLine& line, LineHeader& header, HeaderContext& context) {
  const auto level = compiler_level(line.text);
  if (!level) return false;
  context.count_line("rebel-compiler", *level);
  if (*level >= LogLevel::kError) header = {.form = "compiler", .message = line.text};
  return true;
}

}  // namespace

LogRules log_rules() {
  return {.yaml = kRulesText, .read_header = read_compiler_header};
}

}  // namespace npud::rebellions
