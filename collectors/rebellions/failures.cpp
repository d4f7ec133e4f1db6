#include "collectors/rebellions/failures.h"

#include <algorithm>

#include "collectors/rebellions/error_codes.h"
#include "core/base/text.h"

namespace npud::rebellions {
namespace {

constexpr size_t kNowhere = std::string_view::npos;
constexpr std::string_view kCreationFailed = "Failed to create RBLN runtime";
constexpr std::string_view kCompileFailed = "RuntimeError: Error occurred while compiling the model";
constexpr std::string_view kInvalidDevice = " is not a valid NPU device";

bool is_word_character(char c) {
  return (c >= 'A' && c <= 'Z') || (c >= 'a' && c <= 'z') || c == '_' || is_digit(c);
}

std::string_view leading_word(std::string_view text) {
  return text.substr(0,
                     static_cast<size_t>(std::ranges::find_if_not(text, is_word_character) - text.begin()));
}

size_t start_of_word(std::string_view text, size_t position) {
  while (position > 0 && is_word_character(text[position - 1])) --position;
  return position;
}

// It becomes a label, so at most four digits.
std::string_view number_after(std::string_view text, std::string_view marker) {
  const std::string_view rest = after(text, marker).value_or("");
  const size_t sign = rest.starts_with('-') ? 1 : 0;
  const std::string_view digits = leading_word(rest.substr(sign));
  const bool is_number = !digits.empty() && digits.size() <= 4 && std::ranges::all_of(digits, is_digit);
  return is_number ? rest.substr(0, sign + digits.size()) : "";
}

std::string_view refused_variable(std::string_view text) {
  const size_t end = text.find(" is dev-only");
  if (end == kNowhere) return "";
  const std::string_view name = leading_word(text.substr(start_of_word(text, end)));
  return name.starts_with("RBLN_") ? name : "";
}

// Where the vendor is named: one of its exceptions, or one of its sentences.
size_t find_named_failure(std::string_view text) {
  for (size_t at = text.find("RBLN"); at != kNowhere; at = text.find("RBLN", at + 1)) {
    const std::string_view rest = text.substr(at);
    const std::string_view word = leading_word(rest.substr(0, 64));
    const std::string_view tail = rest.substr(word.size());
    if (word.ends_with("Error") && tail.starts_with(':')) return at;
    if (word.starts_with("RBLN_") && tail.starts_with(" is dev-only")) return at;
    if (rest.starts_with("RBLN runtime") && text.substr(0, at).ends_with("Failed to create "))
      return text.find(kCreationFailed);
  }
  return kNowhere;
}

// Names such as INIT_FAILED are common in other software, so the form alone is not enough.
size_t find_coded_failure(std::string_view text) {
  for (size_t at = text.find('_'); at != kNowhere; at = text.find('_', at + 1)) {
    if (at == 0 || !contains("GTNSL", text.substr(at - 1, 1))) continue;
    const size_t start = start_of_word(text, at);
    const std::string_view name = leading_word(text.substr(start));
    at = start + name.size() - 1;
    if (!is_error_name(name)) continue;
    const std::string_view before = text.substr(0, start);
    const std::string_view tail = text.substr(start + name.size());
    if (name.starts_with("SYS_") && tail.starts_with(':') && !number_after(tail, "(code: ").empty())
      return start;
    const ErrorCode* known = find_error_code(name);
    if (known == nullptr) return kNowhere;
    if (number_after(before, "code=") == known->code) return before.find("code=");
    return before.ends_with("RuntimeError: ") && !name.starts_with("LOADING_") ? start : kNowhere;
  }
  return kNowhere;
}

size_t find_failure(std::string_view text) {
  if (const size_t at = find_named_failure(text); at != kNowhere) return at;
  if (const size_t at = text.find("Error: "); at != kNowhere) {
    if (contains(text, kCompileFailed)) return text.find(kCompileFailed);
    if (contains(text, kInvalidDevice) && contains(text, "Error: Device "))
      return text.find("Error: Device ");
  }
  return find_coded_failure(text);
}

std::string_view error_name_in(std::string_view message, bool is_compiling) {
  for (const std::string_view word : split_words(message, " \t:,.;()[]'\"")) {
    const ErrorCode* known = find_error_code(word);
    if (is_error_name(word) || (known != nullptr && known->name == word)) return word;
  }
  // "Graph Optimization: [STEP_NAME]"
  const std::string_view step = leading_word(after(message, ": [").value_or(""));
  const bool is_step = is_compiling && step.size() >= 4 && step.size() <= 32 &&
                       std::ranges::all_of(step, [](char c) { return (c >= 'A' && c <= 'Z') || c == '_'; });
  return is_step ? step : "";
}

void add_code(std::string_view message, Fault& fault) {
  const std::string_view name = error_name_in(message, fault.kind == EventKind::kCompileFailure);
  std::string_view number = number_after(message, "code=");
  if (number.empty()) number = number_after(message, "Inference failed: ");
  const ErrorCode* known = find_error_code(name.empty() ? number : name);
  // "(code: N)" is the driver's number. The runtime's own, where the name has one, comes first.
  if (number.empty() && (known == nullptr || known->code.starts_with('-')))
    number = number_after(message, "(code: ");
  if (number.empty()) number = known == nullptr ? name : known->code;
  fault.code = number;
  fault.code_name = known == nullptr ? name : known->name;
  if (known == nullptr) return;
  if (fault.kind == EventKind::kRuntimeError) fault.kind = known->kind;
  fault.details["fix"] = known->next_step;
}

void add_advice(std::string_view message, Fault& fault) {
  if (const std::string variable(refused_variable(message)); !variable.empty()) {
    fault.details["variable"] = variable;
    fault.details["value"] = refused_value(message).value_or("");
    fault.details["fix"] = "Unset " + variable +
                           " and run again: release builds of the SDK refuse it. To use it, ask Rebellions "
                           "for a development build.";
  } else if (contains(message, kInvalidDevice)) {
    fault.details["requested_npu"] = number_after(message, "Device ");
    fault.details["fix"] =
        "Choose an NPU that rbln-smi lists where the job runs; a container numbers its own from 0. To "
        "compile without an NPU, pass rbln_create_runtimes=False.";
  } else if (contains(message, "RBLN_DEVICES environment variable changed")) {
    fault.details["fix"] = "Set RBLN_DEVICES before the process imports rebel, and do not change it later.";
  }
}

}  // namespace

bool is_source_code(std::string_view before) {
  constexpr auto kSigns = std::to_array<std::string_view>({"raise ", "except ", "('", "(f'", " # "});
  return std::ranges::count(before, '"') % 2 == 1 || before.ends_with('\'') || before.ends_with("\\n") ||
         std::ranges::any_of(kSigns, [&](std::string_view sign) { return contains(before, sign); });
}

std::optional<std::string_view> refused_value(std::string_view text) {
  const auto rest = after(text, "deploy build (raw: \"");
  return rest ? std::optional(rest->substr(0, rest->find('"'))) : std::nullopt;
}

std::optional<Failure> parse_failure(std::string_view text) {
  const size_t at = find_failure(text);
  if (at == kNowhere || is_source_code(text.substr(0, at))) return std::nullopt;
  // vLLM's engine quoting a worker, which has reported it already.
  if (contains(text, "check the stack trace above")) return std::nullopt;

  const size_t exception = text.find("Error:");
  const size_t start = std::min({at, exception, text.find("environment variable RBLN_")});
  const std::string_view message = trim(text.substr(start_of_word(text, start)));
  Failure failure{.is_logged = contains(text.substr(0, start), "ERROR") ||
                               (exception == kNowhere && !message.starts_with(kCreationFailed))};
  Fault& fault = failure.fault;
  fault.message = message;
  if (contains(message, "RBLNCompileError") || contains(message, kCompileFailed)) {
    fault.kind = EventKind::kCompileFailure;
  } else if (contains(message, "Lack of device memory")) {
    fault.kind = EventKind::kOutOfMemory;
  }
  add_code(message, fault);
  add_advice(message, fault);
  return failure;
}

}  // namespace npud::rebellions
