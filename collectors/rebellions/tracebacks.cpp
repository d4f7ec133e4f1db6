#include "collectors/rebellions/tracebacks.h"

#include <algorithm>

#include "core/base/text.h"

namespace npud::rebellions {
namespace {

constexpr size_t kMostWriters = 32;
constexpr int64_t kLongestTracebackLines = 1000;
constexpr int64_t kLongestEchoLines = 200;

enum class ChainStage {
  kRaised,      // After an exception.
  kUnfinished,  // After an exception whose message is on the next line.
  kLinked,      // After "The above exception ...".
  kInNext,      // In the traceback that this announced.
  kClosed       // Another traceback began.
};

// The latest failure of one process.
struct Chain {
  int64_t first_line = 0;
  int64_t last_line = 0;
  ChainStage stage = ChainStage::kRaised;
  bool is_logged = false;
  bool is_abort = false;
  int64_t signature = 0;
};

std::string encode_chain(const Chain& chain) {
  return join({std::to_string(chain.first_line), std::to_string(chain.last_line),
               std::to_string(static_cast<int>(chain.stage)), chain.is_logged ? "1" : "0",
               chain.is_abort ? "1" : "0", std::to_string(chain.signature)},
              " ");
}

Chain decode_chain(std::string_view text) {
  const auto next = [&] {
    const size_t end = std::min(text.find(' '), text.size());
    const int64_t value = parse_integer(text.substr(0, end)).value_or(0);
    text.remove_prefix(std::min(end + 1, text.size()));
    return std::max<int64_t>(value, 0);
  };
  return {next(),      next(),      static_cast<ChainStage>(std::min<int64_t>(next(), 4)),
          next() != 0, next() != 0, next()};
}

// Workers share one console and their tracebacks interleave. vLLM and Ray mark lines with
// "(Name pid=12)", PyTorch with "[rank3]:".
std::string_view writer_of(std::string_view text) {
  for (const std::string_view mark : {"pid=", "[rank"}) {
    const size_t at = text.find(mark);
    if (at == std::string_view::npos) continue;
    const size_t end = text.find_first_not_of("0123456789", at + mark.size());
    if (end != std::string_view::npos && end - at <= 12 && contains("),]", text.substr(end, 1)))
      return text.substr(at, end - at);
  }
  return "any";
}

std::optional<Chain> chain_of(const LogLine& line, LogMemory& memory) {
  const auto entry = memory.find(writer_of(line.text));
  if (entry == memory.end()) return std::nullopt;
  const Chain chain = decode_chain(entry->second);
  if (line.number > chain.last_line && line.number - chain.last_line <= kLongestTracebackLines) return chain;
  memory.erase(entry);
  return std::nullopt;
}

void remember_chain(Chain chain, const LogLine& line, LogMemory& memory) {
  chain.last_line = line.number;
  memory[std::string(writer_of(line.text))] = encode_chain(chain);
  if (memory.size() <= kMostWriters) return;
  memory.erase(std::ranges::min_element(
      memory, {}, [](const auto& entry) { return decode_chain(entry.second).last_line; }));
}

int64_t signature_of(const Fault& fault) {
  const std::string_view text = fault.code.empty() ? after(fault.message, "Error: ").value_or(fault.message)
                                                   : std::string_view(fault.code);
  uint32_t hash = 0;
  for (const char c : text) hash = hash * 31 + static_cast<unsigned char>(c);
  return hash;
}

ChainStage stage_after_exception(std::string_view text) {
  return trim(text).ends_with(':') ? ChainStage::kUnfinished : ChainStage::kRaised;
}

bool awaits_exception(const Chain& chain) {
  return chain.stage == ChainStage::kLinked || chain.stage == ChainStage::kInNext;
}

bool continues(const Chain& chain, const Failure& failure, const LogLine& line) {
  const int64_t distance = line.number - chain.last_line;
  if (awaits_exception(chain)) return true;
  // The rest of a message names no exception, unless it is the very next line.
  if (chain.stage == ChainStage::kUnfinished && distance <= static_cast<int64_t>(kMostWriters))
    return distance == 1 || !contains(line.text, "Error:");
  // An aborted task fails every request that was queued behind it.
  return chain.is_abort && failure.fault.code_name == "INIT_INTERNAL" && distance <= kLongestEchoLines;
}

void report_in(const Chain& chain, Fault fault, LogSink& sink) {
  fault.key = std::to_string(chain.first_line);
  fault.at = 0;  // The key decides, however slowly the lines are read.
  sink.report(std::move(fault));
}

bool is_exception_line(std::string_view text) {
  constexpr auto kEndings = std::to_array<std::string_view>({"Error:", "Exception:", "Failed:"});
  return std::ranges::any_of(kEndings, [&](std::string_view ending) {
    const size_t at = text.find(ending);
    return at != std::string_view::npos && !is_source_code(text.substr(0, at));
  });
}

}  // namespace

void report_failure(Failure failure, const LogLine& line, LogMemory& memory, LogSink& sink) {
  const int64_t signature = signature_of(failure.fault);
  std::optional<Chain> chain = chain_of(line, memory);
  if (chain && chain->is_logged && !failure.is_logged && chain->signature == signature &&
      line.number - chain->last_line <= kLongestEchoLines) {
    chain->is_logged = false;  // Logged, and now raised again.
  } else if (!chain || !continues(*chain, failure, line)) {
    chain = Chain{.first_line = line.number,
                  .is_logged = failure.is_logged,
                  .is_abort = failure.fault.kind == EventKind::kJobAbort,
                  .signature = signature};
  }
  chain->stage = stage_after_exception(line.text);
  remember_chain(*chain, line, memory);
  failure.fault.pid = numbered(writer_of(line.text), "pid=").value_or(0);
  report_in(*chain, std::move(failure.fault), sink);
}

bool follow_traceback(const LogLine& line, LogMemory& memory, LogSink& sink) {
  if (memory.empty()) return false;
  // Forgetting keeps later lines on the quick path.
  if (line.number % 256 == 0) {
    std::erase_if(memory, [&](const auto& entry) {
      return line.number - decode_chain(entry.second).last_line > kLongestTracebackLines;
    });
  }
  std::optional<Chain> chain = chain_of(line, memory);
  if (!chain || chain->stage == ChainStage::kClosed) return false;
  const std::string_view text = line.text;
  if (const auto value = refused_value(text); value && line.number == chain->last_line + 1) {
    report_in(*chain, {.details = {{"value", std::string(*value)}}, .only_amends = true}, sink);
    return true;
  }
  if (contains(text, "The above exception was the direct cause") ||
      contains(text, "During handling of the above exception")) {
    chain->stage = ChainStage::kLinked;
  } else if (contains(text, "Traceback (most recent call last)")) {
    chain->stage = chain->stage == ChainStage::kLinked ? ChainStage::kInNext : ChainStage::kClosed;
  } else if (awaits_exception(*chain) && is_exception_line(text)) {
    chain->stage = stage_after_exception(text);
  } else {
    return false;
  }
  remember_chain(*chain, line, memory);
  return false;
}

}  // namespace npud::rebellions
