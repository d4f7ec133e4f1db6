#include "collectors/rockchip/log_rules.h"

#include <algorithm>
#include <cstdlib>

#include "collectors/rockchip/error_codes.h"
#include "collectors/rockchip/failure_chain.h"
#include "collectors/rockchip/runtime_line.h"
#include "core/base/text.h"

namespace npud::rockchip {
namespace {

constexpr const char* kRuntimeChain = "failure";
constexpr int64_t kMostLinesApart = 40;  // Room for a Python traceback.
constexpr int64_t kMostMillisecondsApart = 5000;
constexpr int64_t kDayMilliseconds = int64_t{24} * 3600 * 1000;

// kLoad lines end a failed load, whatever its cause. A kCall line is a failure only if the
// application then says so.
enum class Subject { kSubmit, kMemory, kDevice, kModel, kOperator, kLoad, kCall };

struct RuntimeRule {
  std::string_view phrase;
  Subject subject;
  int stage;
  std::string_view fix;
};

constexpr std::string_view kSubmitFix =
    "look for a time-out in the kernel log; update the driver and the runtime, and convert the model again";
constexpr std::string_view kMemoryFix =
    "free memory or use a smaller model; if the NPU's IOMMU is off, turn it on or enlarge the CMA pool";
constexpr std::string_view kDeviceFix =
    "load the rknpu driver, and give this user or container access to its /dev/dri node or /dev/rknpu";
constexpr std::string_view kOperatorFix =
    "update the runtime, or replace the operator or register it as a custom one";

constexpr auto kRuntimeRules = std::to_array<RuntimeRule>({
    {"failed to submit", Subject::kSubmit, 0, kSubmitFix},
    {"failed to allocate handle", Subject::kMemory, 0, kMemoryFix},
    {"failed to allocate fd", Subject::kMemory, 1, kMemoryFix},
    {"failed to convert handle", Subject::kMemory, 1, kMemoryFix},
    {"failed to malloc npu memory", Subject::kMemory, 2, kMemoryFix},
    {"need to insmod rknpu", Subject::kDevice, 0, kDeviceFix},
    {"failed to open rknn device", Subject::kDevice, 1, kDeviceFix},
    {"Mismatch driver version", Subject::kDevice, 0,
     "update the rknpu driver to the version that the message names"},
    {"Invalid RKNN model version", Subject::kModel, 0,
     "use a runtime at least as new as the toolkit that converted the model"},
    {"Invalid RKNN format", Subject::kModel, 1,
     "check that the file is a whole .rknn model, converted for this runtime"},
    {"Unsupport CPU op", Subject::kOperator, 0, kOperatorFix},
    {"fallback cpu failed", Subject::kOperator, 1, kOperatorFix},
    {"Import rknn model failed", Subject::kLoad, 3, ""},
    {"load model file error", Subject::kLoad, 4, ""},
    {"rknn_init, load model failed", Subject::kLoad, 5, ""},
    {"rkllm_init failed", Subject::kLoad, 6, ""},
});

std::optional<FailureChain> recent_chain(const LogLine& line, const LogMemory& memory, int64_t milliseconds) {
  const auto chain = FailureChain::recall(memory, kRuntimeChain);
  if (!chain || line.number - chain->last_line > kMostLinesApart) return std::nullopt;
  if (milliseconds < 0 || chain->milliseconds < 0) return chain;
  const int64_t apart = std::abs(milliseconds - chain->milliseconds);
  return std::min(apart, kDayMilliseconds - apart) <= kMostMillisecondsApart ? chain : std::nullopt;
}

bool continues(const FailureChain& chain, const RuntimeRule& rule) {
  const auto subject = static_cast<Subject>(chain.subject);
  return rule.stage > chain.stage &&
         (rule.subject == subject || (rule.subject == Subject::kLoad && subject != Subject::kSubmit));
}

Fault fault_of(const RuntimeRule& rule, std::string_view message) {
  Fault fault{.message = std::string(message), .details = {{"fix", std::string(rule.fix)}}};
  if (rule.subject == Subject::kSubmit) {
    fault.details["op_id"] = field_after(message, "op id:");
    fault.details["op_name"] = field_after(message, "op name:");
  } else if (rule.subject == Subject::kMemory) {
    fault.kind = EventKind::kOutOfMemory;
    fault.details["bytes"] = field_after(message, "size:");
    if (contains(message, "Too many open files"))
      fault.details["fix"] = "raise the limit on open files (ulimit -n)";
  }
  return fault;
}

void read_error(const LogLine& line, const RuntimeLine& parsed, LogMemory& memory, LogSink& sink) {
  const auto* rule = std::ranges::find_if(
      kRuntimeRules, [&](const RuntimeRule& known) { return contains(parsed.message, known.phrase); });
  const bool is_fault = rule != kRuntimeRules.end();
  if (!is_fault && !parsed.message.starts_with("rknn_")) return;

  const auto last = recent_chain(line, memory, parsed.milliseconds);
  FailureChain chain{line.number, line.number, static_cast<int64_t>(Subject::kCall), 0, parsed.milliseconds};
  if (is_fault) {
    if (last && continues(*last, *rule)) chain.first_line = last->first_line;
    chain.subject = static_cast<int64_t>(rule->subject);
    chain.stage = rule->stage;
    Fault fault = fault_of(*rule, parsed.message);
    chain.tie(fault);
    sink.report(std::move(fault));
  } else if (last && static_cast<Subject>(last->subject) != Subject::kCall) {
    return;  // The code to come belongs to the failure that is already reported.
  }
  chain.remember(memory, kRuntimeChain);
}

// "rknn_run fail! ret=-1", or Python's "RKNN init failed. error code: RKNN_ERR_FAIL".
const ReturnCode* printed_return_code(std::string_view text) {
  if (const size_t name = text.find("RKNN_ERR_"); name != std::string_view::npos) {
    text.remove_prefix(name);
    return find_return_code(text.substr(0, text.find_first_not_of("ABCDEFGHIJKLMNOPQRSTUVWXYZ_")));
  }
  auto rest = after(text, "rknn_");
  if (!rest) rest = after(text, "rkllm_");
  if (!rest) return nullptr;
  for (const std::string_view label : {"ret", "code", "error", "fail"}) {
    const std::string_view tail = after(*rest, label).value_or("");
    const size_t sign = tail.find('-');
    if (sign == std::string_view::npos || sign == 0 || sign > 8 ||
        !contains("=: (", tail.substr(sign - 1, 1)))
      continue;
    return find_return_code(tail.substr(sign, tail.find_first_not_of("0123456789", sign + 1) - sign));
  }
  return nullptr;
}

// The application repeats the runtime's failure in words of its own, so this alone is no event.
bool read_return_code(const LogLine& line, LogMemory& memory, LogSink& sink) {
  const auto chain = recent_chain(line, memory, -1);
  if (!chain) {
    memory.clear();
    return false;
  }
  const ReturnCode* code = printed_return_code(line.text);
  if (code == nullptr) return false;
  memory.clear();
  const auto subject = static_cast<Subject>(chain->subject);
  if (subject == Subject::kSubmit && contains(line.text, "rknn_init")) return true;
  Fault fault{.kind = code->kind,
              .code = std::to_string(code->number),
              .code_name = std::string(code->name),
              .only_amends = subject != Subject::kCall};
  chain->tie(fault);
  sink.report(std::move(fault));
  return true;
}

}  // namespace

bool read_runtime_line(const LogLine& line, LogMemory& memory, LogSink& sink) {
  auto parsed = parse_runtime_line(line.text);
  if (!parsed) return !memory.empty() && read_return_code(line, memory, sink);

  // Prefix and text are separate writes, so another thread's line can land between them.
  for (int taken = 0; taken < 4; ++taken) {
    const auto inner = parse_runtime_line(parsed->message);
    if (!inner) break;
    sink.count_line(parsed->component, parsed->level);
    parsed = inner;
  }
  sink.count_line(parsed->component, parsed->level);
  if (parsed->level >= LogLevel::kError) {
    read_error(line, *parsed, memory, sink);
  } else if (parsed->message.starts_with("RKNN Runtime Information") ||
             parsed->message.starts_with("rkllm-runtime version")) {
    memory.clear();  // A new load begins.
  }
  return true;
}

}  // namespace npud::rockchip
