#include "collectors/rockchip/error_codes.h"

#include "core/base/text.h"

namespace npud::rockchip {
namespace {

// "INCOMPATILE" is how rknn_api.h spells it.
constexpr auto kReturnCodes = std::to_array<ReturnCode>({
    {-1, "RKNN_ERR_FAIL", "The call failed; the code does not say why.",
     "Read the `E RKNN:` lines before it. After `failed to submit`, look for a time-out in the kernel log."},
    {-2, "RKNN_ERR_TIMEOUT", "The inference did not finish in time.",
     "Look for `RKNPU: job timeout` in the kernel log. If one operator always causes it, update the driver "
     "and "
     "the runtime and convert the model again.",
     EventKind::kJobTimeout},
    {-3, "RKNN_ERR_DEVICE_UNAVAILABLE", "The runtime cannot reach the NPU.",
     "Check that the rknpu driver is loaded and that this user or container may open its /dev/dri node or "
     "/dev/rknpu."},
    {-4, "RKNN_ERR_MALLOC_FAIL", "Memory could not be allocated.",
     "Free memory or use a smaller model. If the NPU's IOMMU is off, turn it on or enlarge the CMA pool.",
     EventKind::kOutOfMemory},
    {-5, "RKNN_ERR_PARAM_INVALID", "An argument of the call is invalid.",
     "Compare sizes, indexes and types with what rknn_query reports, and build against the rknn_api.h of the "
     "installed runtime."},
    {-6, "RKNN_ERR_MODEL_INVALID",
     "The model could not be loaded: it is damaged, newer than the runtime, or did not fit in memory.",
     "Read the `E RKNN:` lines before it. Check the file's checksum, and use a runtime at least as new as "
     "the toolkit that converted it."},
    {-7, "RKNN_ERR_CTX_INVALID", "The context is invalid.",
     "Check that rknn_init succeeded and that the context is not used after rknn_destroy."},
    {-8, "RKNN_ERR_INPUT_INVALID", "An input is invalid.",
     "Compare each input's index, size, type and layout with RKNN_QUERY_INPUT_ATTR."},
    {-9, "RKNN_ERR_OUTPUT_INVALID", "An output is invalid.",
     "Compare the number of outputs and the sizes of their buffers with RKNN_QUERY_OUTPUT_ATTR."},
    {-10, "RKNN_ERR_DEVICE_UNMATCH", "The runtime does not match the NPU's driver or firmware.",
     "Install a runtime and a driver from the same SDK release."},
    {-11, "RKNN_ERR_INCOMPATILE_PRE_COMPILE_MODEL", "The model was pre-compiled for another driver.",
     "Convert the model again without pre-compiling it, or with the toolkit that matches this driver."},
    {-12, "RKNN_ERR_INCOMPATILE_OPTIMIZATION_LEVEL_VERSION",
     "This driver does not support the model's optimization level.",
     "Update the driver, or convert the model again with a lower optimization_level."},
    {-13, "RKNN_ERR_TARGET_PLATFORM_UNMATCH", "The model was converted for another chip.",
     "Convert it again with target_platform set to this board's SoC."},
});

}  // namespace

const ReturnCode* find_return_code(std::string_view query) {
  const auto number = parse_integer(query);
  const std::string name = lower_case(trim(query));
  for (const ReturnCode& code : kReturnCodes) {
    if (number ? *number == code.number : name == lower_case(code.name)) return &code;
  }
  return nullptr;
}

std::optional<Explanation> explain(std::string_view query) {
  const ReturnCode* code = find_return_code(query);
  if (code == nullptr) return std::nullopt;
  return Explanation{std::to_string(code->number), std::string(code->name), std::string(code->meaning),
                     std::string(code->next_step)};
}

}  // namespace npud::rockchip
