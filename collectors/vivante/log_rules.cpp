#include "collectors/vivante/log_rules.h"

#include <algorithm>

#include "core/base/text.h"
#include "core/model/remembered.h"

namespace npud::vivante {
namespace {

// A failure is logged by each caller in turn, with no clock and no id, so nearness ties the lines.
constexpr int64_t kChainGapLines = 6;
constexpr double kChainGapSeconds = 30;

enum class Place { kFirst, kAny, kLast };

struct KnownError {
  std::string_view phrase;
  EventKind kind = EventKind::kRuntimeError;
  Place place = Place::kAny;
  std::string_view fix = {};
};

constexpr std::string_view kShaderFix =
    "see the compiler's lines above; if cl_viv_vx_ext.h is missing, set VIVANTE_SDK_DIR to the folder "
    "that holds include/CL/cl_viv_vx_ext.h";
constexpr std::string_view kGraphFix = "run with VSI_NN_LOG_LEVEL=5 to see which operator is refused";
constexpr std::string_view kRunFix = "look for a hang or an MMU fault of the same time in npudctl events";

constexpr KnownError kShaderError{"Failed to compile vx shader", EventKind::kCompileFailure, Place::kFirst,
                                  kShaderFix};
constexpr KnownError kDemoError{"Run graph the ", EventKind::kRuntimeError, Place::kLast, kRunFix};
constexpr auto kOvxlibErrors = std::to_array<KnownError>({
    {"Build program fail", EventKind::kCompileFailure, Place::kAny, kShaderFix},
    {"Register client kernel", EventKind::kCompileFailure},
    {"Create node[", EventKind::kCompileFailure, Place::kAny, kGraphFix},
    {"Setup node[", EventKind::kCompileFailure, Place::kAny, kGraphFix},
});
constexpr auto kDelegateErrors = std::to_array<KnownError>({
    {"Failed to verify graph", EventKind::kCompileFailure, Place::kLast, kGraphFix},
    {"compile to binary failed", EventKind::kCompileFailure, Place::kLast, kGraphFix},
    {"Failed to run graph", EventKind::kRuntimeError, Place::kLast, kRunFix},
    {"Failed to copy input tensor", EventKind::kRuntimeError, Place::kLast},
});

struct OvxlibLine {
  LogLevel level;
  std::string_view function;
  std::string_view source_line;
  std::string_view text;
  std::string_view whole;  // Without foreign prefixes.
};

bool is_name_character(char c) {
  return is_digit(c) || c == '_' || (c >= 'a' && c <= 'z') || (c >= 'A' && c <= 'Z');
}

std::optional<LogLevel> ovxlib_level(char letter) {
  if (letter == 'E') return LogLevel::kError;
  if (letter == 'W') return LogLevel::kWarning;
  if (letter == 'I') return LogLevel::kInfo;
  if (letter == 'D') return LogLevel::kDebug;
  return std::nullopt;
}

// "E [file:function:line]text", where the file is optional.
std::optional<OvxlibLine> parse_ovxlib_at(std::string_view whole, LogLevel level) {
  constexpr size_t kLongestTag = 400;
  std::string_view tag = whole.substr(3, kLongestTag);
  const size_t close = tag.find(']');
  if (close == std::string_view::npos) return std::nullopt;
  tag = tag.substr(0, close);
  const size_t colon = tag.rfind(':');
  if (colon == std::string_view::npos || contains(tag, " ")) return std::nullopt;
  const std::string_view number = tag.substr(colon + 1);
  std::string_view function = tag.substr(0, colon);
  function.remove_prefix(function.rfind(':') + 1);
  if (function.ends_with("()")) function.remove_suffix(2);
  if (function.starts_with('~')) function.remove_prefix(1);
  if (number.empty() || !std::ranges::all_of(number, is_digit) || function.empty() || is_digit(function[0]) ||
      !std::ranges::all_of(function, is_name_character)) {
    return std::nullopt;
  }
  // Other loggers have such tags too, but put a space after them.
  const std::string_view text = whole.substr(close + 4);
  if (text.starts_with(' ') && !contains(tag, "vsi_nn_")) return std::nullopt;
  return OvxlibLine{level, function, number, text, whole};
}

std::optional<OvxlibLine> parse_ovxlib(std::string_view line) {
  for (size_t open = line.find('[', 2); open != std::string_view::npos; open = line.find('[', open + 1)) {
    if (line[open - 1] != ' ' || (open > 2 && is_name_character(line[open - 3]))) continue;
    const auto level = ovxlib_level(line[open - 2]);
    if (!level) continue;
    if (auto parsed = parse_ovxlib_at(line.substr(open - 2), *level)) return parsed;
  }
  return std::nullopt;
}

// The same first line again is the next failure, and so is anything after the outermost caller's line,
// except the status checks that unwind a demo program.
void report_in_chain(const KnownError& error, std::string_view text, Details details, const LogLine& line,
                     LogMemory& memory, LogSink& sink) {
  const std::string identity = printable(text, 200);
  const bool joins = memory.contains("chain") && error.place != Place::kFirst &&
                     memory["first"] != identity &&
                     line.number - remembered_number(memory["last"]) <= kChainGapLines &&
                     (!memory.contains("ended") || contains(text, "]CHECK "));
  if (!joins) memory = {{"chain", std::to_string(line.number)}, {"first", identity}};
  memory["last"] = std::to_string(line.number);
  if (error.place == Place::kLast) memory["ended"] = "1";
  details["fix"] = error.fix;
  sink.report({.kind = error.kind,
               .message = std::string(text),
               .details = std::move(details),
               .key = memory["chain"],
               .window_seconds = kChainGapSeconds});
}

bool read_ovxlib(const LogLine& line, LogMemory& memory, LogSink& sink) {
  const auto parsed = parse_ovxlib(line.text);
  if (!parsed) return false;
  sink.count_line("ovxlib", parsed->level);
  if (parsed->level != LogLevel::kError) return true;
  const auto* known = std::ranges::find_if(
      kOvxlibErrors, [&](const KnownError& error) { return parsed->text.starts_with(error.phrase); });
  report_in_chain(known == kOvxlibErrors.end() ? KnownError{} : *known, parsed->whole,
                  {{"function", std::string(parsed->function)}, {"line", std::string(parsed->source_line)}},
                  line, memory, sink);
  return true;
}

// Any program prints "ERROR: ", so only whole known messages count.
bool read_plain_error(const LogLine& line, LogMemory& memory, LogSink& sink) {
  auto rest = after(line.text, "ERROR: ");
  if (!rest && line.text.starts_with("E tflite: ")) rest = after(line.text, ": ");
  if (!rest) return false;
  const std::string_view text = trim(*rest);
  if (text.starts_with(kShaderError.phrase)) {
    sink.count_line("shader_compiler", LogLevel::kError);
    report_in_chain(kShaderError, text, {}, line, memory, sink);
    return true;
  }
  const std::string_view bare = text.substr(0, text.find_last_not_of(".!") + 1);
  const auto* known = std::ranges::find(kDelegateErrors, bare, &KnownError::phrase);
  if (known == kDelegateErrors.end()) return false;
  sink.count_line("delegate", LogLevel::kError);
  report_in_chain(*known, text, {}, line, memory, sink);
  return true;
}

bool read_demo_error(const LogLine& line, LogMemory& memory, LogSink& sink) {
  const size_t start = line.text.find(kDemoError.phrase);
  if (start == std::string_view::npos) return false;
  const std::string_view text = trim(line.text.substr(start));
  if (!leading_integer(text.substr(kDemoError.phrase.size() - 1)) || !text.ends_with(" time fail"))
    return false;
  report_in_chain(kDemoError, text, {}, line, memory, sink);
  return true;
}

bool read_delegate_notice(const LogLine& line, LogMemory& memory, LogSink& sink) {
  if (contains(line.text, "Vx delegate: ")) {
    if (contains(line.text, "INFO: Vx")) sink.count_line("delegate", LogLevel::kInfo);
    memory.clear();  // A new model is being loaded.
    return true;
  }
  if (!contains(line.text, "WARNING: Fallback unsupported op ")) return false;
  sink.count_line("delegate", LogLevel::kWarning);
  return true;
}

}  // namespace

bool read_line(const LogLine& line, LogMemory& memory, LogSink& sink) {
  return read_ovxlib(line, memory, sink) || read_plain_error(line, memory, sink) ||
         read_demo_error(line, memory, sink) || read_delegate_notice(line, memory, sink);
}

}  // namespace npud::vivante
