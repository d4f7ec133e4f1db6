#include "collectors/gaudi/failures.h"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>

#include "collectors/gaudi/chain.h"
#include "collectors/gaudi/error_codes.h"
#include "core/base/text.h"

namespace npud::gaudi {
namespace {

constexpr int kGenericFailure = 26;
constexpr double kThreadWindowSeconds = 1;
constexpr double kLoggedToRaisedSeconds = 10;
constexpr int64_t kLinesWithinAnException = 30;
constexpr int64_t kLinesUntilAnException = 300;  // Several ranks' backtraces can come between.
constexpr std::string_view kFatal = "FATAL ERROR :: MODULE:";
constexpr std::string_view kKernelNotLoaded = "Failed to load tpc kernel";
constexpr std::string_view kThreadChain = "thread ";

struct Finding {
  int status = 0;
  EventKind kind = EventKind::kRuntimeError;
  bool is_fatal = false;
  bool is_wrapper = false;  // "Exception in Launch thread...": the cause is on a later line.

  bool is_failure() const { return status != 0 || is_fatal || kind != EventKind::kRuntimeError; }
};

std::optional<int> status_number(std::string_view text) {
  const auto number = leading_integer(text);
  return number && *number <= INT32_MAX ? std::optional(static_cast<int>(*number)) : std::nullopt;
}

// The first status that is not 0, else 0 if that is all there is.
std::optional<int> find_status(std::string_view text) {
  std::optional<int> found;
  if (!contains(text, "yn")) return found;  // Every form has "syn", and an 's' is slow to search from.
  for (const std::string_view marker : {"synStatus", "synapse error"}) {
    for (auto rest = after(text, marker); rest; rest = after(*rest, marker)) {
      const size_t start = rest->find_first_not_of("=: ");
      if (start == 0 || start == std::string_view::npos) continue;
      if (const auto number = status_number(rest->substr(start))) found = number;
      if (found > 0) return found;
    }
  }
  for (size_t at = text.find("[syn"); at != std::string_view::npos; at = text.find("[syn", at + 1)) {
    size_t start = at;
    while (start > 0 && is_digit(text[start - 1])) --start;
    const std::string_view name = text.substr(at + 4, 1);
    if (start == at || name < "A" || name > "Z") continue;  // Not "12[sync]".
    found = status_number(text.substr(start, at - start));
    if (found > 0) return found;
  }
  return found;
}

Finding examine(std::string_view text, int status) {
  Finding finding{.status = status, .is_fatal = contains(text, kFatal)};
  finding.is_wrapper = finding.is_fatal && contains(text, "Exception in ") && contains(text, " thread");
  const auto says = [&](std::string_view phrase) { return contains(text, phrase); };
  const bool lacks_memory = says("Allocation failed for size") || says("PT_DEVMEM Allocation failed") ||
                            (says("workspace Allocation of size") && says("failed"));
  if (lacks_memory || status == 3 || status == 4 || status == 14) {
    finding.kind = EventKind::kOutOfMemory;
  } else if (says("Graph compile failed") || says("Can not compile") || says(kKernelNotLoaded) ||
             says("Graph optimization failed") ||
             (status != 0 && (says("synGraphCompile") || says("compileGraph")))) {
    finding.kind = EventKind::kCompileFailure;
  }
  return finding;
}

std::string_view rank_in(std::string_view text) {
  for (const std::string_view opening : {"[rank", "[rank:", "[Rank:"}) {
    if (const std::string_view rank = field_of(text, opening); !rank.empty()) return rank;
  }
  return "";
}

Fault fault_of(const Finding& finding, std::string_view text) {
  Fault fault{.kind = finding.kind, .details = {{"rank", std::string(rank_in(text))}}};
  if (finding.status != 0) {
    fault.code = std::to_string(finding.status);
    fault.code_name = status_name(finding.status);
  }
  if (finding.kind == EventKind::kOutOfMemory && finding.status != 3) {
    const auto size = after(text, "size::") ? after(text, "size::") : after(text, "size ::");
    if (const auto bytes = leading_integer(size.value_or("")))
      fault.details["requested_bytes"] = std::to_string(*bytes);
    fault.details["fix"] = "lower the batch size or sequence length, or spread the model over more cards";
  }
  if (contains(text, kKernelNotLoaded)) {
    const auto words = split_words(after(text, "GUID: ").value_or(""), " .,");
    if (!words.empty()) fault.details["kernel"] = words.front();
    fault.details["fix"] = "check that this release supports the operator for these types and shapes";
  }
  return fault;
}

// Which statement wrote the line, whatever its handles and sizes.
std::string statement_of(const LogHeader& header) {
  std::string statement(header.component);
  for (const char c : header.rest) {
    const bool is_hex = is_digit(c) || (c >= 'a' && c <= 'f') || (c >= 'A' && c <= 'F');
    if (!is_hex) statement += c;
  }
  return statement;
}

// Callers pass a status on as it is, or as the catch-all.
bool can_follow(int status, const Chain& chain) {
  return status == 0 || chain.status == 0 || status == chain.status || status == kGenericFailure;
}

void extend(Chain& chain, const Finding& finding, const LogLine& line) {
  chain.line = line.number;
  if (chain.status == 0) chain.status = finding.status;
  if (chain.kind == EventKind::kRuntimeError) chain.kind = finding.kind;
}

// With the console on, a failure is logged and then raised. Each logged one takes one exception.
std::optional<Chain> take_logged_failure(const LogLine& line, const Finding& finding, LogMemory& memory) {
  std::optional<Chain> best;
  std::string best_name;
  for (const auto& entry : memory) {
    const auto chain = entry.first.starts_with(kThreadChain) ? recall(memory, entry.first) : std::nullopt;
    if (!chain || !chain->is_open || line.number - chain->line > kLinesUntilAnException) continue;
    const bool fits = finding.status != 0 ? can_follow(finding.status, *chain)
                                          : finding.is_wrapper || finding.kind == chain->kind;
    if (fits && (!best || chain->line < best->line)) {
      best = chain;
      best_name = entry.first;
    }
  }
  if (best) {
    best->is_open = false;
    remember(memory, best_name, *best);
  }
  return best;
}

// With the console off, the status is all that a logged failure and its exception share.
void tie_by_status(Fault& fault, const char* side, const Chain& chain) {
  fault.side = side;
  if (chain.status != 0) fault.second_key = fmt::format("status {}", chain.status);
  fault.second_key_seconds = kLoggedToRaisedSeconds;
}

bool continues_exception(const LogLine& line, const Finding& finding, const Chain& chain) {
  if (line.number - chain.line > kLinesWithinAnException || contains(line.text, "Error: ")) return false;
  if (chain.has_seen(line.text)) return false;
  return chain.is_open ? can_follow(finding.status, chain)
                       : chain.status == 0 && finding.status == kGenericFailure;
}

}  // namespace

// One failure climbs through several libraries, each with its own file, on one thread. So the key is
// the thread, and each file arrives at the same ordinal by itself.
void read_logged_error(const LogLine& line, const LogHeader& header, LogMemory& memory, LogSink& sink) {
  const Finding finding = examine(header.rest, find_status(header.rest).value_or(0));
  if (!finding.is_failure()) return;
  const std::string name = fmt::format("{}{}", kThreadChain, field_of(header.rest, "[tid:"));
  const std::string statement = statement_of(header);
  const double at = clock_seconds(header);

  Chain chain = recall(memory, name).value_or(Chain());
  // One compilation can miss many kernels.
  const bool may_repeat = chain.status == 0 && contains(header.rest, kKernelNotLoaded);
  if (std::abs(at - chain.at) > kThreadWindowSeconds) {
    chain = {};
  } else if (!can_follow(finding.status, chain) || (chain.has_seen(statement) && !may_repeat)) {
    chain = {.ordinal = chain.ordinal + 1};
  }
  const bool is_new = chain.key.empty();
  if (is_new) {
    chain.key = fmt::format("{} {}", name, chain.ordinal);
    chain.is_open = true;
  }
  chain.at = at;
  chain.see(statement);
  extend(chain, finding, line);
  remember(memory, name, chain);

  Fault fault = fault_of(finding, line.text);
  fault.key = chain.key;
  fault.spans_logs = true;
  fault.at = at;
  fault.window_seconds = kThreadWindowSeconds;
  fault.joins_only_other_logs = is_new;
  tie_by_status(fault, "logged", chain);
  sink.report(std::move(fault));
}

bool read_exception(const LogLine& line, LogMemory& memory, LogSink& sink) {
  const auto status = find_status(line.text);
  if (!status && !contains(line.text, kFatal)) return false;
  const Finding finding = examine(line.text, status.value_or(0));
  if (finding.status == 0 && !finding.is_fatal) return true;

  // Only the launcher's prefix is on every line of a rank's exception.
  const std::string name = fmt::format("rank {}", field_of(line.text, "[rank"));
  auto chain = recall(memory, name);
  if (!chain || !continues_exception(line, finding, *chain))
    chain = take_logged_failure(line, finding, memory);
  const bool is_new = !chain;
  if (is_new) chain = Chain{.key = fmt::format("line {}", line.number)};
  chain->is_open = finding.is_wrapper;
  chain->see(line.text);
  extend(*chain, finding, line);
  remember(memory, name, *chain);

  Fault fault = fault_of(finding, line.text);
  fault.key = chain->key;
  fault.spans_logs = chain->key.starts_with(kThreadChain);
  fault.at = chain->at;
  fault.joins_only_other_logs = is_new;
  tie_by_status(fault, "raised", *chain);
  sink.report(std::move(fault));
  return true;
}

}  // namespace npud::gaudi
