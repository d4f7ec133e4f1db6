#include "collectors/rebellions/log_rules.h"

#include "collectors/rebellions/error_codes.h"
#include "collectors/rebellions/tracebacks.h"
#include "core/base/text.h"

namespace npud::rebellions {
namespace {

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

bool read_console_line(const LogLine& line, LogMemory& memory, LogSink& sink) {
  const auto level = compiler_level(line.text);
  if (level) {
    sink.count_line("rebel-compiler", *level);
    if (*level < LogLevel::kError) return true;
  }
  if (auto failure = parse_failure(line.text)) {
    report_failure(std::move(*failure), line, memory, sink);
    return true;
  }
  return follow_traceback(line, memory, sink) || level.has_value();
}

}  // namespace

LogRules log_rules() {
  return {.read_line = read_console_line, .explain = explain};
}

}  // namespace npud::rebellions
