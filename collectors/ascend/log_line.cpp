#include "collectors/ascend/log_line.h"

#include <algorithm>
#include <chrono>

#include "collectors/ascend/error_codes.h"
#include "core/base/text.h"

namespace npud::ascend {
namespace {

constexpr size_t kNowhere = std::string_view::npos;
constexpr std::string_view kTimeShape = "0000-00-00-00:00:00.000";

constexpr auto kLevelTags = std::to_array<std::pair<std::string_view, LogLevel>>({
    {"[INFO] ", LogLevel::kInfo},
    {"[ERROR] ", LogLevel::kError},
    {"[DEBUG] ", LogLevel::kDebug},
    {"[WARNING] ", LogLevel::kWarning},
    {"[EVENT] ", LogLevel::kInfo},
});

// What a call that gave this result prints as its reason.
constexpr auto kResultReasons = std::to_array<std::pair<std::string_view, std::string_view>>({
    {"the model stream execute failed", "507011"},
    {"aicore exception", "507015"},
    {"vector core exception", "507035"},
});

bool is_name_character(char c) {
  return is_digit(c) || (c >= 'A' && c <= 'Z') || (c >= 'a' && c <= 'z') || c == '_';
}

std::optional<StampedLine> parse_after_level(std::string_view rest, LogLevel level) {
  size_t open = 0;
  while (open < rest.size() && is_name_character(rest[open])) ++open;
  if (open == 0 || open > 40 || !rest.substr(open).starts_with('(')) return std::nullopt;
  const size_t close = rest.substr(0, 320).find("):", open);
  if (close == kNowhere) return std::nullopt;
  const std::string_view time = rest.substr(close + 2, kTimeShape.size());
  const auto fits = [](char c, char shape) { return shape == '0' ? is_digit(c) : c == shape; };
  if (!std::ranges::equal(time, kTimeShape, fits)) return std::nullopt;
  const std::string_view text = rest.substr(close + 2 + time.size());
  return StampedLine{level, rest.substr(0, open), rest.substr(open + 1, close - open - 1), time,
                     text.substr(std::min(text.find(' '), text.size()))};
}

// "EZ9999: ", "EZ9999  ", "EZ9999[PID: 1]" or "Name(EZ2001): ".
std::string_view report_code_in(std::string_view text) {
  for (size_t at = text.find('E'); at != kNowhere && at + 6 < text.size(); at = text.find('E', at + 1)) {
    if (!is_digit(text[at + 2]) || (at > 0 && !contains(" \t(]:", text.substr(at - 1, 1)))) continue;
    const std::string_view code = text.substr(at, 6);
    const std::string_view rest = text.substr(at + 6);
    const bool is_marked = rest.starts_with(':') || rest.starts_with("[PID") || rest.starts_with("):") ||
                           (rest.starts_with(' ') && (code.ends_with("9999") || contains(rest, "[FUNC:")));
    if (is_marked && find_error_code(code) != nullptr) return code;
  }
  return {};
}

// Sizes and ids have six digits too, so the words before the number decide.
std::string_view result_in(std::string_view text, bool is_surely_cann) {
  // All are "?07???", and logs have far fewer sevens than zeros.
  for (size_t seven = text.find('7', 3); seven != kNowhere; seven = text.find('7', seven + 1)) {
    const size_t at = seven - 2;
    const std::string_view code = text.substr(at, 6);
    if (code[1] != '0' || !contains(" =:[", text.substr(at - 1, 1)) || code.size() < 6 ||
        !is_digit(code[0]) || (at + 6 < text.size() && is_name_character(text[at + 6])) ||
        find_error_code(code) == nullptr) {
      continue;
    }
    std::string_view before = text.substr(0, at);
    before = before.substr(0, before.find_last_not_of(" =:[") + 1);
    const auto follows = [&](std::string_view words) { return before.ends_with(words); };
    if (std::ranges::any_of(std::array{"ErrCode", "runtime result", "ge result"}, follows)) return code;
    if ((is_surely_cann || contains(text, "NPU") || contains(text, "ACL") || contains(text, "acl")) &&
        std::ranges::any_of(std::array{"result", "code", "Code", "code is", "ErrorNo", "ret", "return"},
                            follows)) {
      return code;
    }
  }
  return {};
}

std::string device_after(std::string_view text, std::string_view marker) {
  const auto id = leading_integer(value_after(text, marker));
  return id ? logical_alias(*id) : "";
}

std::string reason_in(std::string_view text) {
  std::string_view reason = after(text, "errorStr:").value_or(after(text, "error string =").value_or(""));
  for (const char* end : {"dump info:", "fixp_error0", "subErrType", "[FUNC:"}) {
    reason = reason.substr(0, reason.find(end));
  }
  return std::string(trim(reason));
}

void read_core_line(std::string_view text, Clue& clue) {
  const std::string lower = lower_case(text);
  const std::string_view place = value_after(lower, "device(", ")");
  const std::string_view serial = value_after(lower, "serial number is ");
  // The same opening reports SDMA, AI CPU and wait errors.
  const std::string_view kind = value_after(after(lower, "serial number is ").value_or(""), ", ", ",");
  if (place.empty() || place.size() > 40 || serial.size() > 20 ||
      (!contains(kind, "aicore") && !contains(kind, "aivec")))
    return;
  clue.type = Clue::Type::kCore;
  clue.identity = printable(std::string(place) + " " + std::string(serial));
  clue.device = device_after(lower, "device(");
  clue.chip = value_after(text, "device(", ")");
  clue.details = {{"core", std::string(value_after(lower, "core id is "))},
                  {"core_error", std::string(value_after(lower, "error code = "))},
                  {"reason", reason_in(text)}};
}

void read_kernel_failure(std::string_view text, Clue& clue) {
  const std::string lower = lower_case(text);
  const auto says = [&](std::string_view words) { return contains(lower, words); };
  if (!std::ranges::any_of(std::array{"aicore kernel execute failed", "fftsplus task execute failed",
                                      "ai core kernel execution failed"},
                           says)) {
    return;
  }
  // The blank keeps report_stream_id out.
  const std::string stream(value_after(lower, " stream_id="));
  const std::string task(value_after(lower, " task_id="));
  const std::string_view name = value_after(text, "kernel_name=", ",[");
  std::string_view kernel = value_after(text, "func_name=");
  if (kernel.empty()) kernel = value_after(text, "kernel info ext=");
  if (kernel.empty() || kernel == "none" || kernel == "(null)") kernel = name;
  clue.type = Clue::Type::kKernel;
  clue.device = device_after(lower, "device_id=");
  clue.identity = printable(
      join({clue.device, stream, task, std::string(value_after(lower, "flip_num=")), std::string(name)}, " "),
      150);
  clue.details = {{"stream", stream}, {"task", task}, {"kernel", std::string(kernel)}};
  if (kernel != name) clue.details["node"] = name;
}

void read_codes(std::string_view text, bool is_stamped, Clue& clue) {
  const bool is_surely_cann = is_stamped || !clue.report_code.empty() || contains(text, "[FUNC:");
  clue.result = result_in(text, is_surely_cann);
  if (is_surely_cann && clue.result.empty()) {
    const std::string_view said = value_after(text, "failed, reason=", "[");
    const std::string_view bracketed = value_after(text, "failed, reason=[", "]");
    for (const auto& [reason, result] : kResultReasons) {
      if (said == reason || bracketed == reason) clue.result = result;
    }
  }
  if (clue.result.empty() && clue.report_code.empty()) return;
  clue.type = Clue::Type::kCode;
  clue.is_python = !is_surely_cann && contains(text, "error code");
  clue.is_heading =
      contains(text, "module_name=") || contains(text, "Inner Error") || contains(text, "Internal Error");
}

}  // namespace

std::string_view value_after(std::string_view text, std::string_view marker, std::string_view ends) {
  const std::string_view rest = after(text, marker).value_or("");
  return rest.substr(0, rest.find_first_of(ends));
}

std::string logical_alias(int64_t logical_id) {
  return "device-" + std::to_string(logical_id);
}

std::string die_alias(int chip_id, int die_id) {
  return "chipId:" + std::to_string(chip_id) + ", dieId:" + std::to_string(die_id);
}

double StampedLine::seconds() const {
  const auto part = [&](size_t at, size_t size) {
    return static_cast<int>(parse_integer(time.substr(at, size)).value_or(0));
  };
  const std::chrono::sys_days day = std::chrono::year(part(0, 4)) / part(5, 2) / part(8, 2);
  return static_cast<double>(day.time_since_epoch().count()) * 86400 + part(11, 2) * 3600 + part(14, 2) * 60 +
         part(17, 2) + part(20, 3) / 1e3;
}

std::optional<StampedLine> parse_stamped_line(std::string_view line) {
  for (size_t at = line.find('['); at != kNowhere; at = line.find('[', at + 1)) {
    for (const auto& [tag, level] : kLevelTags) {
      if (!line.substr(at).starts_with(tag)) continue;
      if (auto parsed = parse_after_level(line.substr(at + tag.size()), level)) return parsed;
    }
  }
  return std::nullopt;
}

Clue find_clue(std::string_view text, bool is_stamped) {
  Clue clue;
  clue.report_code = report_code_in(text);
  if (const auto code = is_stamped ? value_after(text, "module_name=") : "";
      code.starts_with('E') && find_error_code(code) != nullptr) {
    clue.report_code = code;
  }
  // The first letter of each is a rare one, which makes the search fast.
  if (contains(text, "ber is ")) read_core_line(text, clue);
  if (contains(text, "_id=") && contains(text, " failed, device_id=")) read_kernel_failure(text, clue);
  if (clue.type != Clue::Type::kNone) return clue;

  if (contains(text, "InputSection too large for range extension thunk")) {
    clue.type = Clue::Type::kLinker;
    clue.details["fix"] = kThunkFix;
  } else if (contains(text, "The extend info")) {
    clue.type = Clue::Type::kDetail;
    clue.details["reason"] = reason_in(text);
  } else if (contains(text, "Fault RAS occurs")) {
    clue.type = Clue::Type::kDetail;
    clue.details["hardware_event"] = value_after(text, "event_id:", "]");
  } else {
    read_codes(text, is_stamped, clue);
    if (is_stamped && (contains(text, "Task run failed") || contains(text, "ask exception!")))
      clue.type = Clue::Type::kTask;
    if (clue.type != Clue::Type::kNone) clue.device = device_after(text, "device_id=");
  }
  return clue;
}

}  // namespace npud::ascend
