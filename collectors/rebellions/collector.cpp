#include <algorithm>

#include "collectors/rebellions/contexts.h"
#include "collectors/rebellions/merge.h"
#include "collectors/rebellions/registration.h"
#include "core/host/attributes.h"
#include "core/host/cut_off.h"
#include "core/host/tool.h"

namespace npud::rebellions {
namespace {

std::vector<std::string> tool_paths() {
  std::vector<std::string> paths;
  for (const char* program : {"/rbln-smi", "/rbln-stat"}) {
    for (const std::string folder : {"/usr/bin", "/usr/local/bin", "/run/rbln/driver/usr/bin",
                                     "/host/usr/bin", "/host/driver/usr/bin"}) {
      paths.push_back(folder + program);
    }
  }
  return paths;
}

void explain_gaps(Die& die, const Gap& tool_gap) {
  DeviceReading& device = die.reading;
  const Measurements& values = device.values;
  const auto explain = [&](const char* figure, bool known) {
    if (known || std::ranges::find(device.gaps, figure, &Gap::figure) != device.gaps.end()) return;
    device.gaps.push_back(die.listed ? Gap{figure, "rbln-smi gives no usable value"}
                                     : Gap{figure, tool_gap.reason, tool_gap.fix, false, tool_gap.finding});
  };
  explain("load", values.utilization_ratio.has_value());
  explain("memory", values.memory_used_bytes && values.memory_total_bytes);
  explain("temperature", !values.temperature_celsius.empty());
  explain("power", values.power_watts.has_value());
  device.gaps.push_back({"clock", "neither the driver nor rbln-smi reports it"});
}

void complete_die(Host& host, Die& die) {
  DeviceReading& device = die.reading;
  device.identity.vendor = "rebellions";
  device.identity.driver = kDriver;
  if (!device.name_is_fallback) device.nodes.push_back("/dev/" + device.name);
  Measurements link;
  const std::string on_bus = std::string(kPciDevicesFolder) + "/" + device.identity.bus_id;
  if (!device.identity.bus_id.empty() && exists(host, on_bus)) {
    read_pcie(host, on_bus, link);
  } else if (!die.folder.empty()) {
    read_pcie(host, die.folder + "/device", link);
  }
  link.fill_from(device.values);
  device.values = std::move(link);
  judge_state(die);
}

// A container sees every die in sysfs, but has nodes only for its own.
bool belongs_to_another_container(Host& host, const Die& die, const std::vector<Die>& dies) {
  const auto has_node = [&](const Die& candidate) {
    return std::ranges::any_of(candidate.reading.nodes,
                               [&](const std::string& node) { return exists(host, node); });
  };
  return !has_node(die) &&
         std::ranges::any_of(dies, [&](const Die& other) { return other.listed && has_node(other); });
}

DriverContexts read_driver_contexts(Host& host, const std::vector<Die>& dies) {
  DriverContexts by_device(dies.size());
  for (size_t i = 0; i < dies.size(); ++i) {
    if (dies[i].folder.empty()) continue;
    if (const auto text = host.read(dies[i].folder + "/ctx_info")) by_device[i] = parse_ctx_info(*text);
  }
  return by_device;
}

std::vector<PlacedContext> place_listed_contexts(Host& host, const Listing& listing,
                                                 const std::vector<Die>& dies) {
  std::vector<PlacedContext> contexts;
  std::optional<DriverContexts> by_device;
  for (const Context& context : listing.contexts) {
    PlacedContext placed{context};
    const auto fits = [&](const ListedDevice& row) { return !context.npu || row.npu == context.npu; };
    for (size_t i = 0; i < dies.size(); ++i) {
      if (dies[i].listed && fits(*dies[i].listed)) placed.candidates.push_back(i);
    }
    // A row too garbled to become a device may be the one that is meant.
    const auto rows = static_cast<size_t>(std::ranges::count_if(listing.devices, fits));
    if (rows > placed.candidates.size()) placed.candidates.clear();
    if (placed.candidates.size() > 1) {
      if (!by_device) by_device = read_driver_contexts(host, dies);
      narrow_candidates(placed, *by_device);
    }
    contexts.push_back(std::move(placed));
  }
  return contexts;
}

std::vector<PlacedContext> place_driver_contexts(Host& host, const std::vector<Die>& dies) {
  std::vector<PlacedContext> contexts;
  const DriverContexts by_device = read_driver_contexts(host, dies);
  for (size_t i = 0; i < dies.size(); ++i) {
    if (!by_device[i]) continue;
    for (const Context& context : *by_device[i]) contexts.push_back({context, {i}});
  }
  return contexts;
}

bool has_driver(Host& host, const PciDevice& card) {
  return !card.passed_to_guest() && exists(host, card.folder + "/driver");
}

Census census_of(Host& host, const std::vector<PciDevice>& cards, const Report& report, bool sysfs_has_dies) {
  Census census = take_census("rebellions", cards, report.devices, "the driver");
  const bool cannot_know = (report.failure && !sysfs_has_dies) ||
                           std::ranges::any_of(report.devices, [](const DeviceReading& device) {
                             return device.identity.bus_id.empty();
                           });
  for (const PciDevice& card : cards) {
    // A card without a driver is known to be missing, and is the likely cause of the tool's failure.
    if (cannot_know && has_driver(host, card)) census.missing.erase(card.address);
  }
  return census;
}

void store_dies(Host& host, const Result<Listing>& listing, bool tool_failed, std::vector<Die>& dies,
                Report& report) {
  for (Die& die : dies) complete_die(host, die);
  for (Die& die : dies) {
    Gap gap{"", "rbln-smi does not list it"};
    if (!listing) {
      gap.reason = listing.error().message;
      gap.fix = tool_failed ? "run rbln-smi as npud's user to see why it fails"
                            : "install rbln-smi, which comes with the driver";
      if (!tool_failed) gap.finding = "tool_missing";
      if (tool_failed) die.reading.health.worsen({HealthState::kUnknown, gap.reason});
    } else if (!die.listed && listing->cut_off) {
      gap.reason = cut_off_error("rbln-smi").message;
      die.reading.health.worsen({HealthState::kUnknown, gap.reason});
    } else if (!die.listed && belongs_to_another_container(host, die, dies)) {
      gap.fix = "give npud's container this device's node";
    } else if (!die.listed) {
      die.reading.health.worsen({HealthState::kUnknown, gap.reason});
    }
    explain_gaps(die, gap);
    const std::string& address = die.reading.identity.bus_id;
    die.reading.chip =
        static_cast<int>(std::ranges::count_if(report.devices, [&](const DeviceReading& other) {
          return !address.empty() && other.identity.bus_id == address;
        }));
    report.devices.push_back(die.reading);
  }
}

class RebellionsCollector : public Collector {
 public:
  Report poll(const PollContext& context) override {
    Host& host = context.host;
    Report report;
    const std::vector<PciDevice> cards = pci_.find(host);
    std::vector<Die> dies = read_dies(host, cards, report.failure);
    const bool sysfs_has_dies = !dies.empty();
    if (sysfs_has_dies || Tool::is_configured(context) ||
        !std::ranges::all_of(cards, &PciDevice::passed_to_guest)) {
      read_devices(context, cards, dies, report);
    }
    if (!cards.empty() || !report.devices.empty())
      report.census = census_of(host, cards, report, sysfs_has_dies);
    return report;
  }

 private:
  void read_devices(const PollContext& context, const std::vector<PciDevice>& cards, std::vector<Die>& dies,
                    Report& report) {
    Host& host = context.host;
    MaybeError json_error;
    Result<Listing> listing = ask_tool(context, json_error);
    // A tool that is not installed is a failure only if nothing else can tell what a driver holds.
    const bool tool_is_needed = dies.empty() && std::ranges::any_of(cards, [&](const PciDevice& card) {
                                  return has_driver(host, card);
                                });
    const bool tool_failed = !listing && (tool_is_needed || tool_.is_installed(context));
    if (tool_failed) report.failure = listing.error();
    if (listing) {
      note_cut(*listing, dies.size(), report);
      merge_listing(*listing, dies);
      count_power_once(dies);
      if (listing->over_limit > 0) report.dropped["tool_rows"] = listing->over_limit;
    }
    store_dies(host, listing, tool_failed, dies, report);
    if (listing && json_error) {
      for (DeviceReading& device : report.devices) {
        device.gaps.push_back({"full reading", json_error->message + "; its table is read instead",
                               "run rbln-smi --json as npud's user to see why it fails", false,
                               "tool_failing"});
      }
    }
    const bool has_contexts = listing && !listing->cut_off && !listing->lacks_context_table;
    store_contexts(
        has_contexts ? place_listed_contexts(host, *listing, dies) : place_driver_contexts(host, dies),
        report);
    if (!dies.empty()) report.shared_nodes = find_group_nodes(host);
  }

  void note_cut(Listing& listing, size_t dies_in_sysfs, Report& report) {
    const size_t expected = dies_in_sysfs > 0 ? dies_in_sysfs : listed_;
    listing.cut_off |= listing.lacks_context_table && listing.devices.size() < expected;
    if (listing.cut_off) {
      report.failure = cut_off_error("rbln-smi");
    } else {
      listed_ = listing.devices.size();
    }
  }

  // `error` is that of --json, also where the table stands in for it.
  Result<Listing> ask_tool(const PollContext& context, MaybeError& error) {
    std::optional<Listing> listing;
    error = tool_.query(context, {"--json"}, [&](std::string_view text) {
      listing = parse_json(text);
      return listing.has_value();
    });
    if (!error) return std::move(*listing);
    // A tool that hangs or floods would do so again.
    if (error->kind != ErrorKind::kTool) return *error;
    const MaybeError table_error = tool_.query(context, {}, [&](std::string_view text) {
      listing = parse_table(text);
      return listing.has_value();
    });
    if (table_error) return *error;
    return std::move(*listing);
  }

  PciScan pci_{registration().pci_ids};
  Tool tool_{tool_paths()};
  size_t listed_ = 0;  // Dies in the latest whole answer.
};

}  // namespace

std::unique_ptr<Collector> make_collector() {
  return std::make_unique<RebellionsCollector>();
}

}  // namespace npud::rebellions
