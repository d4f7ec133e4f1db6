#include "engine/devices/device_memory.h"

#include <algorithm>
#include <nlohmann/json.hpp>

#include "engine/logs/stored_form.h"

namespace npud {
namespace {

using nlohmann::json;

json known_device_json(const KnownDevice& device, const Registry& registry) {
  json result{{"name", device.name}, {"name_is_fallback", device.name_is_fallback}, {"chip", device.chip}};
  for (const auto& field : kIdentityFields) result[std::string(field.key)] = device.identity.*field.member;
  for (const auto& [collector, witness] : device.witnesses) {
    result["collectors"][registry.at(collector).name] = {{"present", witness.present},
                                                         {"state", name_of(witness.fault.state)},
                                                         {"reason", witness.fault.reason},
                                                         {"aliases", witness.aliases}};
  }
  return result;
}

KnownDevice known_device_from(const json& stored, const Registry& registry) {
  KnownDevice device{stored.at("name"), flag_in(stored, "name_is_fallback"),
                     static_cast<int>(count_in(stored, "chip").value_or(0))};
  for (const auto& field : kIdentityFields)
    device.identity.*field.member = text_in(stored, std::string(field.key));
  const json& collectors = stored.at("collectors");
  for (size_t i = 0; i < registry.size(); ++i) {
    if (!collectors.contains(registry[i].name)) continue;
    const json& seen = collectors.at(registry[i].name);
    KnownDevice::Witness& witness = device.witnesses[i];
    witness.present = flag_in(seen, "present");
    witness.aliases = seen.value("aliases", witness.aliases);
    for (const HealthState state : {HealthState::kDegraded, HealthState::kFailed}) {
      if (text_in(seen, "state") == name_of(state)) witness.fault = {state, text_in(seen, "reason")};
    }
  }
  return device;
}

}  // namespace

std::string encode_device_memory(const DeviceMemory& memory, const Registry& registry,
                                 const std::string& machine) {
  json document{{"machine", machine}, {"devices", json::array()}, {"error_counts", memory.error_counts}};
  for (const KnownDevice& device : memory.devices)
    document["devices"].push_back(known_device_json(device, registry));
  return document.dump(-1, ' ', false, json::error_handler_t::replace);
}

DeviceMemory decode_device_memory(const std::string& text, const Registry& registry,
                                  const std::string& machine) try {
  const json document = decode_object(text);
  DeviceMemory memory;
  if (text_in(document, "machine") != machine) return memory;
  for (const json& device : document.at("devices"))
    memory.devices.push_back(known_device_from(device, registry));
  memory.error_counts = document.value("error_counts", memory.error_counts);
  return memory;
} catch (const json::exception&) {
  return {};
}

}  // namespace npud
