#include "collectors/gaudi/error_codes.h"

#include <span>

#include "core/base/text.h"

namespace npud::gaudi {
namespace {

struct KnownCode {
  std::string_view code;
  std::string_view name;
  std::string_view meaning;
  std::string_view next_step;
};

constexpr std::string_view kReadTheLog =
    "rerun with LOG_LEVEL_ALL=4 and read the first error in synapse_runtime.log";

// Indexed by number.
constexpr auto kStatuses = std::to_array<KnownCode>({
    {"0", "synSuccess", "the call succeeded", "nothing needs doing"},
    {"1", "synInvalidArgument", "a call was given a bad parameter",
     "rerun with LOG_LEVEL_ALL=4: synapse_runtime.log names the parameter"},
    {"2", "synCbFull", "the command buffer has no room left",
     "submit smaller graphs, or synchronize more often"},
    {"3", "synOutOfHostMemory", "the host ran out of memory",
     "check free RAM, huge pages and the container's memory limit"},
    {"4", "synOutOfDeviceMemory", "the card ran out of memory",
     "lower the batch size or sequence length, or use more cards"},
    {"5", "synObjectAlreadyInitialized", "an object was set up twice", "remove the second initialization"},
    {"6", "synObjectNotInitialized", "an object was used before it was set up",
     "check that its creation ran and succeeded"},
    {"7", "synCommandSubmissionFailure", "the driver refused a command buffer",
     "look for a reset at that time in npudctl events"},
    {"8", "synNoDeviceFound", "there is no card, or none is free",
     "see who holds the cards in npudctl status, and check HABANA_VISIBLE_MODULES"},
    {"9", "synDeviceTypeMismatch", "the work was built for another generation of Gaudi",
     "clear the recipe cache and compile on this card"},
    {"10", "synFailedToInitializeCb", "a command buffer could not be set up",
     "check free host memory and the kernel log"},
    {"11", "synFailedToFreeCb", "a command buffer could not be released", kReadTheLog},
    {"12", "synFailedToMapCb", "a command buffer could not be mapped",
     "check free host memory and the locked-memory limit (ulimit -l)"},
    {"13", "synFailedToUnmapCb", "a command buffer could not be unmapped", kReadTheLog},
    {"14", "synFailedToAllocateDeviceMemory", "an allocation on the card was refused",
     "lower the job's use of card memory, starting with the batch size"},
    {"15", "synFailedToFreeDeviceMemory", "card memory could not be released",
     "check for an address that is freed twice or was never allocated"},
    {"16", "synFailedNotEnoughDevicesFound", "fewer cards are free than were asked for",
     "compare the number of ranks with the free cards in npudctl status"},
    {"17", "synDeviceReset", "the card is being reset",
     "wait until it is operational, restart the job, and find the cause in npudctl events"},
    {"18", "synUnsupported", "this card or release does not offer the feature",
     "check the release's list of supported operators and types"},
    {"19", "synWrongParamsFile", "a recipe file could not be read",
     "delete the cached recipe so that it is compiled again"},
    {"20", "synDeviceAlreadyAcquired", "the card is taken: it has one owner at a time",
     "find the holder in npudctl status, and end it or choose another card"},
    {"21", "synNameIsAlreadyUsed", "two tensors have one name", "give each tensor of the graph its own name"},
    {"22", "synBusy", "the work was not done within the wait",
     "wait longer; if it never ends, look for a time-out in npudctl events"},
    {"23", "synAllResourcesTaken", "no event slots are left", "destroy events that are no longer needed"},
    {"24", "synUnavailable", "an item, or an event's time, cannot be obtained",
     "check that the event was recorded with timing on, and has completed"},
    {"25", "synInvalidTensorDimensions", "a node cannot take a tensor of that rank",
     "reshape the tensor to a rank that the operator supports"},
    {"26", "synFail", "the catch-all failure: the cause is in an earlier message",
     "rerun with LOG_LEVEL_ALL=4 and read the first error in synapse_log.txt or synapse_runtime.log"},
    {"27", "synOutOfResources", "the runtime's own pools are exhausted",
     "keep fewer streams, events and recipes alive"},
    {"28", "synUninitialized", "a call was made before the library was started",
     "call synInitialize first, and make no call after synDestroy"},
    {"29", "synAlreadyInitialized", "the library was started twice",
     "call synInitialize once in each process"},
    {"30", "synFailedSectionValidation", "a launch's memory sections do not match the recipe",
     "compare the launch's tensor addresses with the compiled sections"},
    {"31", "synSynapseTerminated", "the runtime is shutting down after a fatal error",
     "read the reason in dfa_log.txt, then restart the process"},
    {"32", "synAssertAsync", "an assertion fired on the card",
     "check the inputs of the operator, such as indexes out of range"},
    {"33", "synInvalidEventHandle", "an event handle is not valid",
     "check for an event that is used after it was destroyed"},
    {"34", "synMappingNotFound", "an address is not mapped to the card",
     "map the host buffer before the copy, and keep it mapped until that ends"},
    {"35", "synFailedDynamicPatching", "a recipe could not be patched for a dynamic shape",
     "keep shapes within the compiled range, or pad them to fixed sizes"},
    {"36", "synFailedStaticPatching", "a recipe could not be patched with its addresses",
     "check that the launch supplies every tensor of the recipe"},
    {"37", "synFailedToSubmitWorkload", "work could not be queued on the card",
     "look for a reset or time-out at that time in npudctl events"},
    {"38", "synInvalidSectionsDefinition", "a tensor's or section's address is wrong or missing",
     "check the addresses that the launch passes"},
    {"39", "synInvalidTensorProperties", "a tensor's attributes are wrong",
     "check its type, shape and strides"},
    {"40", "synFailHccl", "the collective library failed",
     "read hcl.log of each rank, and check the ports with hl-smi -n link"},
    {"41", "synFailedToCollectTime", "a timing could not be gathered",
     "create the events with timing on, and wait for them first"},
    {"42", "synTimeout", "the driver reported a time-out", "read dfa_log.txt for the work that was stuck"},
    {"43", "synResourceBadUsage", "a resource was misused", kReadTheLog},
    {"44", "synNullPtr", "a null pointer was passed (judging by the name)", kReadTheLog},
    {"45", "synFailFuser", "the kernel fuser failed (judging by the name)",
     "rerun with LOG_LEVEL_ALL=4 and find the node in synapse_log.txt"},
    {"46", "synFailComplexGuid", "a compound operator could not be expanded (judging by the name)",
     "rerun with ENABLE_CONSOLE=1 and read the COMPLEXGUID_LIB errors"},
    {"47", "synFailTpcKernels", "the TPC kernel library failed (judging by the name)",
     "check that GC_KERNEL_PATH names the library of this release"},
});

constexpr auto kDumpReasons = std::to_array<KnownCode>({
    {"0x1", "tdrFailed", "compute or DMA work timed out",
     "find the oldest work of each stream in dfa_log.txt"},
    {"0x10000", "usrEngineErr", "an engine reported an error in the job's work",
     "read dfa_dmesg.txt for the driver's account"},
    {"0x20000", "hclFailed", "the collective library failed", "read hcl.log and dfa_nic_info.txt"},
    {"0x40000", "csTimeout", "the driver timed out a command submission",
     "find the stuck recipe in dfa_recipes.txt"},
    {"0x80000", "razwi", "an engine accessed an address where nothing is",
     "check the job's indexes and custom kernels"},
    {"0x100000", "mmuPageFault", "the card accessed memory that is not mapped",
     "check for buffers freed while in use, and indexes out of range"},
    {"0x200000", "scalTdrFailed", "the card made no progress, often while waiting for another rank",
     "look for an earlier failure of any rank, such as lack of memory"},
    {"0x1000000", "criticalHwError", "the hardware reported a critical error",
     "read dfa_dmesg.txt for the driver's account; take the card out of service if it recurs"},
    {"0x2000000", "criticalFirmwareError", "the firmware reported a critical error",
     "check that the firmware matches the driver, and read dfa_dmesg.txt for the driver's account"},
    {"0x4000000", "signal", "the process got a signal, which is no fault of the card",
     "find what ended or crashed the process"},
    {"0x40000000", "deviceReset", "the card was reset under the job",
     "read dfa_dmesg.txt for the driver's account"},
});

}  // namespace

std::string_view status_name(int status) {
  return status >= 0 && status < std::ssize(kStatuses) ? kStatuses[status].name : "unknown";
}

std::optional<Explanation> explain(std::string_view query) {
  const std::string wanted = lower_case(trim(query));
  for (const auto table : {std::span<const KnownCode>(kStatuses), std::span<const KnownCode>(kDumpReasons)}) {
    for (const KnownCode& known : table) {
      if (wanted != known.code && wanted != lower_case(known.name)) continue;
      return Explanation{std::string(known.code), std::string(known.name), std::string(known.meaning),
                         std::string(known.next_step)};
    }
  }
  return std::nullopt;
}

}  // namespace npud::gaudi
