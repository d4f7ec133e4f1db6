#include "collectors/gaudi/device_failure.h"

#include <fmt/core.h>

#include <algorithm>
#include <cctype>

#include "collectors/gaudi/chain.h"
#include "core/base/text.h"

namespace npud::gaudi {
namespace {

constexpr const char* kNoProgressFix =
    "look for an earlier failure of any rank, such as lack of memory: it stalls all the others";

constexpr double kDumpToNoticeSeconds = 600;  // Between reading the one and the other.

// The same in each copy of a notice.
std::string next_notice_key(const std::string& card, int second, const LogLine& line, LogMemory& memory) {
  const std::string name = fmt::format("notice {} {}", second, card);
  const int ordinal = recall(memory, name).value_or(Chain()).ordinal + 1;
  remember(memory, name, {.line = line.number, .ordinal = ordinal});
  return fmt::format("{} {}", name, ordinal);
}

// The second of the failure is all that a dump and its notice are sure to share.
Fault device_failure(const char* side, std::string key, int second) {
  return {.kind = EventKind::kDeviceFailure,
          .details = {{"log_time",
                       fmt::format("{:02}:{:02}:{:02}", second / 3600, second / 60 % 60, second % 60)}},
          .key = std::move(key),
          .spans_logs = true,
          .at = second,
          .second_key = fmt::format("dfa {}", second),
          .side = side,
          .second_key_seconds = kDumpToNoticeSeconds};
}

std::string card_numbered(std::optional<std::string_view> text) {
  const auto index = leading_integer(text.value_or(""));
  return index ? fmt::format("hl{}", *index) : "";
}

}  // namespace

std::optional<DumpReason> find_dump_reason(std::string_view text) {
  const auto rest = after(text, "#DFA reason:");
  if (!rest) return std::nullopt;
  const auto words = split_words(rest->substr(0, 100), " \t\r()");
  const auto is_plain = [](unsigned char c) { return std::isalnum(c) != 0; };
  if (words.empty() || words[0].size() > 40 || !std::ranges::all_of(words[0], is_plain)) return std::nullopt;
  DumpReason reason{std::string(words[0])};
  const auto code = words.size() > 2 && words[1] == "code" ? parse_integer(words[2], 16) : std::nullopt;
  if (code > 0) reason.code = fmt::format("{:#x}", *code);
  return reason;
}

std::string find_dump_device(std::string_view text) {
  return card_numbered(after(after(text, "#device name:").value_or(""), "hl"));
}

void read_dump_line(const LogLine& line, const LogHeader& header, LogMemory& memory, LogSink& sink) {
  if (!contains(header.rest, "#")) return;
  const bool begins = contains(header.rest, "#DFA begin");
  const auto reason = find_dump_reason(header.rest);
  const std::string card = find_dump_device(header.rest);
  if (!begins && card.empty() && !(reason && reason->is_card_fault())) return;

  // Jobs with no rank share the file. A later reason can come from another thread, with no new begin.
  std::string name = fmt::format("dump {}", field_of(header.rest, "[tid:"));
  if (!begins && !memory.contains(name)) name = "dump";
  std::optional<Chain> dump = begins ? std::nullopt : recall(memory, name);
  if (!dump) dump = Chain{.at = static_cast<double>(second_of_day(time_of_day(header)).value_or(0))};
  const int second = static_cast<int>(std::clamp(dump->at, 0.0, 24 * 3600.0));
  if (reason && dump->key.empty())
    dump->key = fmt::format("dump {} {}", time_of_day(header), field_of(header.rest, "[tid:"));
  dump->line = line.number;
  remember(memory, name, *dump);
  remember(memory, "dump", *dump);
  if (dump->key.empty()) return;

  Fault fault = device_failure("dump", dump->key, second);
  fault.device = card;
  fault.details["card"] = card;
  if (reason) {
    fault.code = reason->code;
    fault.code_name = reason->code.empty() ? "" : reason->name;
    fault.details["reason"] = reason->name;
    if (reason->name == "scalTdrFailed") fault.details["fix"] = kNoProgressFix;
  }
  sink.report(std::move(fault));
}

bool read_kill_notice(const LogLine& line, LogMemory& memory, LogSink& sink) {
  const auto rest = after(line.text, "Synapse detected a device critical error");
  if (!rest) return false;
  const std::string card = card_numbered(after(*rest, "(hl:"));
  Fault fault{.kind = EventKind::kDeviceFailure};
  for (const std::string_view word : split_words(*rest, " []")) {
    if (const auto second = second_of_day(word)) {
      fault = device_failure("notice", next_notice_key(card, *second, line, memory), *second);
      break;
    }
  }
  fault.device = card;
  fault.details["card"] = fault.device;
  if (const auto cause = after(*rest, "[")) fault.details["cause"] = cause->substr(0, cause->find(']'));
  if (contains(*rest, "No progress error")) fault.details["fix"] = kNoProgressFix;
  sink.report(std::move(fault));
  return true;
}

}  // namespace npud::gaudi
