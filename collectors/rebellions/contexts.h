#pragma once

#include <optional>
#include <string_view>
#include <vector>

#include "collectors/rebellions/listing.h"
#include "core/model/collector.h"

// From contexts to the users of each device.
namespace npud::rebellions {

// The driver's ctx_info. The unit of its memory is unconfirmed, so only a 0 is kept.
std::vector<Context> parse_ctx_info(std::string_view text);

// A context with every device that it may be on, as indexes into Report::devices.
struct PlacedContext {
  Context context;
  std::vector<size_t> candidates;
};

// For each device; nothing where ctx_info could not be read.
using DriverContexts = std::vector<std::optional<std::vector<Context>>>;

// Leaves one candidate if the driver's lists show which it is.
void narrow_candidates(PlacedContext& placed, const DriverContexts& by_device);

// Fills in processes, bystanders and the unattributed.
void store_contexts(const std::vector<PlacedContext>& contexts, Report& report);

}  // namespace npud::rebellions
