#include "collectors/ascend/error_codes.h"

#include <algorithm>

#include "core/base/text.h"

namespace npud::ascend {
namespace {

using enum EventKind;

constexpr std::string_view kInspectKernel =
    "Find the kernel with `npudctl events --kind core_fault` and check its inputs' shapes and indices. With "
    "torch_npu, ASCEND_LAUNCH_BLOCKING=1 makes the traceback point at the operator.";
constexpr std::string_view kInspectSlowKernel =
    "Find the operator in the job's plog, and try smaller inputs to tell a slow kernel from an endless one.";
constexpr std::string_view kReadFirstError =
    "Read the first ERROR line of the job's plog, by default in ~/ascend/log/debug/plog.";
constexpr std::string_view kCheckChip =
    "Find CARD by the device's bus id in `npu-smi info`, since card ids can differ by user. Run `npu-smi "
    "info "
    "-t health -i CARD -c CHIP` (no -c on a 950), and export the device's logs with msnpureport before a "
    "reset.";
constexpr std::string_view kCheckEcc =
    "Find CARD by the device's bus id in `npu-smi info`, since card ids can differ by user. Run `npu-smi "
    "info "
    "-t ecc -i CARD`. If double-bit errors recur, take the card out of service.";
constexpr std::string_view kFreeMemory =
    "See who holds the device's memory with `npudctl status`; stop them, or reduce the batch or cache size.";
constexpr std::string_view kFindLateTask =
    "Look for an earlier failure in this job and its other ranks; if the work is only slow, raise the "
    "timeout.";
constexpr std::string_view kCheckCompilation =
    "Check the named operator's types and shapes; --op_debug_level=1 keeps its generated source.";
constexpr std::string_view kCheckPeers =
    "Find the rank that failed first, then check the links and addresses with hccn_tool.";
constexpr std::string_view kCheckAccess =
    "Check that the driver is loaded, and that this user and container can open /dev/davinci*.";

constexpr auto kErrorCodes = std::to_array<ErrorCode>({
    {"107001", "ACL_ERROR_RT_INVALID_DEVICEID", kRuntimeError,
     "The device id does not exist for this process.",
     "Count from 0 within ASCEND_RT_VISIBLE_DEVICES, or within the container's devices."},
    {"207001", "ACL_ERROR_RT_MEMORY_ALLOCATION", kOutOfMemory, "Out of memory on the device.", kFreeMemory},
    {"507010", "ACL_ERROR_RT_LOST_HEARTBEAT", kDeviceFailure, "The device's heartbeat was lost.", kCheckChip},
    {"507011", "ACL_ERROR_RT_MODEL_EXECUTE", kRuntimeError, "The model failed, because one of its tasks did.",
     kReadFirstError},
    {"507014", "ACL_ERROR_RT_AICORE_TIMEOUT", kJobTimeout, "AI Core timeout: a kernel ran too long.",
     kInspectSlowKernel},
    {"507015", "ACL_ERROR_RT_AICORE_EXCEPTION", kCoreFault,
     "AI Core exception: a kernel faulted, often on a bad address.", kInspectKernel},
    {"507016", "ACL_ERROR_RT_AICORE_TRAP_EXCEPTION", kCoreFault, "AI Core trap: a kernel stopped itself.",
     kInspectKernel},
    {"507017", "ACL_ERROR_RT_AICPU_TIMEOUT", kJobTimeout, "AI CPU timeout: an operator ran too long.",
     kInspectSlowKernel},
    {"507018", "ACL_ERROR_RT_AICPU_EXCEPTION", kRuntimeError,
     "AI CPU exception: an operator failed on the device's CPU.",
     "Read the job's device log, in debug/device-<id> beside its plog, for the operator and the input it "
     "refused."},
    {"507033", "ACL_ERROR_RT_DEV_SETUP_ERROR", kDeviceFailure, "Setting up the device failed.",
     "Check with `npu-smi info` that the chip is healthy, and that no other container holds it."},
    {"507034", "ACL_ERROR_RT_VECTOR_CORE_TIMEOUT", kJobTimeout, "Vector core timeout: a kernel ran too long.",
     kInspectSlowKernel},
    {"507035", "ACL_ERROR_RT_VECTOR_CORE_EXCEPTION", kCoreFault,
     "Vector core exception: a kernel faulted, often on a bad index.", kInspectKernel},
    {"507036", "ACL_ERROR_RT_VECTOR_CORE_TRAP_EXCEPTION", kCoreFault,
     "Vector core trap: a kernel stopped itself.", kInspectKernel},
    {"507046", "ACL_ERROR_RT_STREAM_SYNC_TIMEOUT", kJobTimeout, "Stream synchronization timeout.",
     kFindLateTask},
    {"507053", "ACL_ERROR_RT_DEVICE_MEM_ERROR", kMemoryError, "A memory error on the device.", kCheckEcc},
    {"507054", "ACL_ERROR_RT_HBM_MULTI_BIT_ECC_ERROR", kMemoryError, "A multi-bit ECC error in HBM.",
     kCheckEcc},
    {"507056", "ACL_ERROR_RT_LINK_ERROR", kDeviceFailure, "A link between devices failed.", kCheckPeers},
    {"507899", "ACL_ERROR_RT_DRV_INTERNAL_ERROR", kRuntimeError, "An internal error of the driver.",
     "Read the DRV lines of the job's plog, and check that driver, firmware and CANN versions match."},
    {"EE1001", "Invalid_Argument", kRuntimeError, "The runtime was given a bad argument.",
     "Correct the argument that the message names."},
    {"EE1002", "Stream_Synchronize_Timeout", kJobTimeout, "Stream synchronization timeout.", kFindLateTask},
    {"EE8888", "Follow_Up", kRuntimeError, "A runtime call passes on an earlier error.", kReadFirstError},
    {"EI0002", "Peer_Timeout", kJobTimeout, "Timeout while a collective waited for a peer.", kCheckPeers},
    {"EI0006", "Socket_Timeout", kJobTimeout, "Timeout while connecting a socket to a peer.", kCheckPeers},
    {"EL0004", "Memory_Allocation_Failed", kOutOfMemory, "The driver's memory allocation failed.",
     kFreeMemory},
    {"EZ2001", "Execution_Error", kCoreFault, "An AI Core error that came with a hardware event.",
     kCheckChip},
    {"EZ3002", "Unsupported_Operator", kCompileFailure, "An unsupported operator.",
     "Install the operator package for this chip, or change the operator or its data types."},
    {"EZ9999", "Internal_Error", kRuntimeError,
     "An internal error of an operator. Alone, it does not prove an AI Core fault.",
     "Read the lines after it: an AI Core fault names a core or a kernel, and ends in a result such as "
     "507035."},
    {"-8001", "", kRuntimeError, "DCMI: a bad argument.",
     "Check the card and chip ids against `npu-smi info -m`."},
    {"-8002", "", kRuntimeError, "DCMI: not permitted.",
     "Run as root or in the driver's group, usually HwHiAiUser."},
    {"-8005", "", kRuntimeError, "DCMI: an internal error, usually for lack of access to the device.",
     kCheckAccess},
    {"-8006", "", kRuntimeError, "DCMI: a timeout.", kCheckChip},
    {"-8007", "", kRuntimeError, "DCMI: a bad device id.",
     "Take the ids from `npu-smi info -m`: they are not indexes."},
    {"-8008", "", kRuntimeError, "DCMI: no such device.", kCheckAccess},
    {"-8009", "", kRuntimeError, "DCMI: a call to the driver failed.",
     "Read the kernel log and var/log/nputools_*.log, which is under / for root and under the home of any "
     "other user."},
    {"-8012", "", kRuntimeError, "DCMI: the device is not ready.", "Wait for it to start, and try again."},
    {"-8013", "", kRuntimeError, "DCMI: not possible in a container.", "Run the query on the host."},
    {"-8017", "", kRuntimeError, "DCMI: the device is being upgraded.", "Wait for the upgrade to end."},
    {"-8020", "", kRuntimeError, "DCMI: the device is occupied.",
     "Stop the container that holds it, or use another device."},
    {"-8255", "", kRuntimeError, "DCMI: this chip does not support the query.",
     "See `npu-smi info -h` for what it supports."},
});

constexpr auto kCodeFamilies = std::to_array<ErrorCode>({
    {"107", "", kRuntimeError, "The runtime refused an argument or a call.", kReadFirstError},
    {"207", "", kRuntimeError, "The runtime lacks a resource or a feature.", kReadFirstError},
    {"507", "", kRuntimeError, "An error inside the runtime or the device.", kReadFirstError},
    {"EZ", "", kRuntimeError, "An error from an operator.", kReadFirstError},
    {"EE", "", kRuntimeError, "An error from the runtime.", kReadFirstError},
    {"E1", "", kRuntimeError, "An error from the graph engine.",
     "Check the option or graph node that the message names."},
    {"E2", "", kCompileFailure, "An error from operator compilation.", kCheckCompilation},
    {"E4", "", kCompileFailure, "An error from operator compilation.", kCheckCompilation},
    {"EH", "", kRuntimeError, "An error from the ACL interface.", kReadFirstError},
    {"EI", "", kRuntimeError, "An error from collective communication (HCCL).", kCheckPeers},
    {"EK", "", kRuntimeError, "An error from profiling.",
     "Check the profiling options and their output folder."},
    {"EL", "", kRuntimeError, "An error from the driver.", kCheckChip},
});

}  // namespace

const ErrorCode* find_error_code(std::string_view code) {
  const auto* listed = std::ranges::find(kErrorCodes, code, &ErrorCode::code);
  if (listed != kErrorCodes.end()) return listed;
  if (code.size() != 6 || !std::ranges::all_of(code.substr(2), is_digit)) return nullptr;
  const auto* family = std::ranges::find_if(
      kCodeFamilies, [&](const ErrorCode& entry) { return code.starts_with(entry.code); });
  return family == kCodeFamilies.end() ? nullptr : family;
}

std::optional<Explanation> explain_code(std::string_view query) {
  const std::string wanted = lower_case(trim(query));
  std::string code = wanted;
  for (char& c : code) c = c >= 'a' && c <= 'z' ? static_cast<char>(c - 'a' + 'A') : c;
  // The graph engine prints results in hex.
  if (wanted.starts_with("0x")) code = std::to_string(parse_integer(wanted, 16).value_or(0));
  for (const ErrorCode& entry : kErrorCodes) {
    if ((!wanted.empty() && lower_case(entry.name) == wanted) || entry.code == "-" + wanted)
      code = entry.code;
  }
  const bool is_warning = code.starts_with('W');
  const ErrorCode* entry = find_error_code(is_warning ? "E" + code.substr(1, 1) + "0000" : code);
  if (entry == nullptr || (is_warning && find_error_code("E" + code.substr(1)) == nullptr))
    return std::nullopt;

  Explanation explanation{code, std::string(entry->name), std::string(entry->meaning),
                          std::string(entry->next_step)};
  if (is_warning) {
    explanation.meaning += " A code that starts with W is only a warning.";
  } else if (entry->code != code) {
    explanation.meaning +=
        code.ends_with("9999") ? " 9999 marks an internal error." : " npud knows only this code's family.";
  }
  return explanation;
}

}  // namespace npud::ascend
