#include "collectors/rebellions/listing.h"

#include "core/base/text.h"

namespace npud::rebellions {

void Listing::add(ListedDevice device) {
  if (!numbered(device.name, "rbln")) device.name.clear();
  if (device.name.empty() && device.identity.bus_id.empty() && !device.npu) return;
  if (devices.size() < kMostDevices) {
    devices.push_back(std::move(device));
  } else {
    ++over_limit;
  }
}

void Listing::add(Context context) {
  if (context.pid <= 0) return;
  if (contexts.size() < kMostContexts) {
    contexts.push_back(std::move(context));
  } else {
    ++over_limit;
  }
}

}  // namespace npud::rebellions
