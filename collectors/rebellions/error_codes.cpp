#include "collectors/rebellions/error_codes.h"

#include <algorithm>

#include "core/base/text.h"

namespace npud::rebellions {
namespace {

constexpr size_t kLongestErrorName = 32;

constexpr std::string_view kFreeMemoryStep =
    "See in `npudctl status` who holds the memory, then stop that job, choose a free NPU with RBLN_DEVICES, "
    "or compile for a smaller batch or more devices. To compile only, pass rbln_create_runtimes=False.";
constexpr std::string_view kCheckDeviceStep =
    "Check the device in `npudctl status` and the kernel log, let earlier jobs exit, and run again.";
constexpr std::string_view kRecompileStep =
    "Check that the .rbln file is complete, and compile it again with the installed rebel-compiler.";

constexpr auto kErrorCodes = std::to_array<ErrorCode>({
    {"-16", "SYS_EBUSY", EventKind::kRuntimeError,
     "The driver could not give the model what it needs, usually for lack of free device memory.",
     kFreeMemoryStep},
    {"-12", "SYS_ENOMEM", EventKind::kOutOfMemory, "The model does not fit in the device's memory.",
     kFreeMemoryStep},
    {"201", "INIT_INTERNAL", EventKind::kRuntimeError,
     "The runtime failed while setting up a model or a batch, often as a result of an aborted task.",
     "Look for an earlier failure of this process in `npudctl events`, and restart the process."},
    {"501", "", EventKind::kRuntimeError, "An inference failed in the device or its driver.",
     kCheckDeviceStep},
    {"502", "SYS_BUSY", EventKind::kRuntimeError, "The device was busy and did not take or finish the task.",
     kCheckDeviceStep},
    {"504", "SYS_TASK_ABORTED", EventKind::kJobAbort,
     "The device gave up a running task, for example after the driver's time limit or a bad memory access.",
     "Restart the process and check the kernel log. If one model always does it, compile that model again; "
     "if one device always does it, report the device to Rebellions."},
    {"LOADING_FAILED", "LOADING_FAILED", EventKind::kRuntimeError, "The compiled model could not be loaded.",
     kRecompileStep},
    {"LOADING_FILE_NOT_FOUND", "LOADING_FILE_NOT_FOUND", EventKind::kRuntimeError,
     "There is no compiled model at the given path.",
     "Correct the path of the .rbln file; in a container, check that its folder is mounted."},
    {"DEVICE_GRAPH_CONVERSION", "DEVICE_GRAPH_CONVERSION", EventKind::kCompileFailure,
     "The compiler could not turn the model's graph into operations of the NPU.",
     "Compile parts of the model to find the operator, and replace it or make its shapes static. "
     "RBLN_DEBUG_LEVEL=1 writes a dump for Rebellions, on builds that accept it."},
});

// The prefix tells the stage, also of a name that the table lacks.
struct ErrorFamily {
  std::string_view prefix;
  std::string_view stage;
  std::string_view next_step;
};

constexpr auto kErrorFamilies = std::to_array<ErrorFamily>({
    {"LOADING_", "while reading a compiled model", kRecompileStep},
    {"INIT_", "while setting up a model",
     "Check that the model was compiled for this NPU and this number of devices, and check RBLN_DEVICES."},
    {"RUN_", "during an inference", "Compare the inputs' shapes and types with those given when compiling."},
    {"SYS_", "in the device or its driver", kCheckDeviceStep},
    {"RCCL_", "in the communication between devices",
     "Check that all of the job's devices are healthy and in one RSD group, and look for a worker that "
     "failed first."},
});

const ErrorFamily* family_of(std::string_view word) {
  if (word.size() > kLongestErrorName ||
      !std::ranges::all_of(word, [](char c) { return (c >= 'A' && c <= 'Z') || c == '_' || is_digit(c); })) {
    return nullptr;
  }
  for (const ErrorFamily& family : kErrorFamilies) {
    if (word.starts_with(family.prefix)) return &family;
  }
  return nullptr;
}

}  // namespace

const ErrorCode* find_error_code(std::string_view word) {
  for (const ErrorCode& known : kErrorCodes) {
    if (!word.empty() && (known.code == word || known.name == word)) return &known;
  }
  return nullptr;
}

bool is_error_name(std::string_view word) {
  return family_of(word) != nullptr && !word.ends_with('_');
}

std::optional<Explanation> explain(std::string_view query) {
  std::string word(trim(query));
  for (char& c : word) {
    if (c >= 'a' && c <= 'z') c = static_cast<char>(c - 'a' + 'A');
  }
  if (const ErrorCode* known = find_error_code(word)) {
    return Explanation{std::string(known->code), std::string(known->name), std::string(known->meaning),
                       std::string(known->next_step)};
  }
  const ErrorFamily* family = family_of(word);
  if (family == nullptr) return std::nullopt;
  return Explanation{word, word,
                     "In the RBLN runtime, a name that starts with " + std::string(family->prefix) +
                         " is a failure " + std::string(family->stage) + ".",
                     std::string(family->next_step)};
}

}  // namespace npud::rebellions
