#include <nlohmann/json.hpp>

#include "collectors/rebellions/fields.h"
#include "collectors/rebellions/listing.h"
#include "core/base/quantity.h"
#include "core/base/text.h"
#include "core/host/pci.h"

namespace npud::rebellions {
namespace {

using Json = nlohmann::json;

constexpr int kDeepestNesting = 32;

bool nests_too_deeply(std::string_view text) {
  int depth = 0;
  bool in_string = false;
  for (size_t i = 0; i < text.size() && depth <= kDeepestNesting; ++i) {
    const char c = text[i];
    if (c == '"') in_string = !in_string;
    if (in_string) {
      if (c == '\\') ++i;
    } else if (c == '{' || c == '[') {
      ++depth;
    } else if (c == '}' || c == ']') {
      --depth;
    }
  }
  return depth > kDeepestNesting;
}

Json parse_document(std::string_view text) {
  if (!trim(text).starts_with('{') || nests_too_deeply(text)) return {};
  Json document = Json::parse(text, nullptr, false);
  if (!document.is_discarded()) return document;
  // A process name cut to 15 bytes can end in half a character, which must not cost the whole reply.
  std::string repaired;
  for (const std::string_view line : split_lines(text)) repaired += printable(trim(line), 4 * text.size());
  return nests_too_deeply(repaired) ? Json() : Json::parse(repaired, nullptr, false);
}

const Json& json_member(const Json& object, const char* key) {
  static const Json missing;
  const auto found = object.find(key);
  return found == object.end() ? missing : *found;
}

// Which scalars are strings and which are numbers differs between builds of the tool.
std::string scalar(const Json& object, const char* key) {
  const Json& value = json_member(object, key);
  if (value.is_string()) return parse_word(value.get_ref<const std::string&>());
  return value.is_number() ? value.dump() : "";
}

ListedDevice device_from_json(const Json& entry) {
  const Json& pci = json_member(entry, "pci");
  const Json& memory = json_member(entry, "memory");
  ListedDevice device{.name = scalar(entry, "device"),
                      .npu = parse_integer(scalar(entry, "npu")),
                      .card = scalar(entry, "sid"),
                      .group = scalar(entry, "group_id"),
                      .status = scalar(entry, "status"),
                      .pstate = parse_pstate(scalar(entry, "pstate")),
                      .identity = {.model = scalar(entry, "name"),
                                   .firmware_version = scalar(entry, "fw_ver"),
                                   .bus_id = normalize_pci_address(scalar(pci, "bus_id")),
                                   .serial = scalar(entry, "sid"),
                                   .uuid = scalar(entry, "uuid")}};
  Measurements& values = device.values;
  values.utilization_ratio = parse_percent(scalar(entry, "util"));
  values.memory_used_bytes = parse_quantity(scalar(memory, "used"), Quantity::kBytes);
  values.memory_total_bytes = parse_quantity(scalar(memory, "total"), Quantity::kBytes);
  values.power_watts = parse_quantity(scalar(entry, "card_power"), Quantity::kWatts);
  values.pcie_link_speed_transfers_per_second = parse_link_speed(scalar(pci, "link_speed"));
  values.pcie_link_width = parse_lanes(scalar(pci, "link_width"));
  set_figure(values.temperature_celsius, "npu",
             parse_quantity(scalar(entry, "temperature"), Quantity::kCelsius));
  return device;
}

}  // namespace

std::optional<Listing> parse_json(std::string_view text) {
  const Json document = parse_document(text);
  const Json& devices = json_member(document, "devices");
  if (!devices.is_array()) return std::nullopt;
  Listing listing{scalar(document, "KMD_version")};
  for (const Json& entry : devices) listing.add(device_from_json(entry));
  if (listing.devices.empty() && !devices.empty()) return std::nullopt;

  const Json& contexts = json_member(document, "contexts");
  if (!contexts.is_array()) return listing;
  for (const Json& entry : contexts) {
    listing.add(Context{.pid = parse_pid(scalar(entry, "pid")),
                        .id = parse_integer(scalar(entry, "ctx_id")),
                        .npu = parse_integer(scalar(entry, "npu")),
                        .command = scalar(entry, "process"),
                        .memory_bytes = parse_quantity(scalar(entry, "memalloc"), Quantity::kBytes)});
  }
  return listing;
}

}  // namespace npud::rebellions
