#include <fmt/core.h>

#include <algorithm>

#include "collectors/vivante/clients.h"
#include "collectors/vivante/discovery.h"
#include "collectors/vivante/load.h"
#include "collectors/vivante/log_rules.h"
#include "collectors/vivante/registration.h"
#include "core/host/attributes.h"
#include "core/host/devfreq_node.h"

// The status folder is never listed, and only named files are read: reading `dump_trigger`,
// `dump_param`, `database` or `clk` changes the driver's state.
namespace npud::vivante {
namespace {

// Thermal zones and devfreq can register after the driver binds.
constexpr Duration kLayoutLifetime = std::chrono::seconds(30);
constexpr double kFullClockScale = 64;

// Nothing where `info` shows no NPU, or cannot be read and the user named no core.
std::optional<Core> choose_core(const Galcore& galcore, const Options& options, Report& report) {
  const auto wanted = options.count("core");
  if (!wanted) return find_npu_core(galcore.cores);
  if (galcore.cores.empty()) return Core{*wanted};
  const auto core = std::ranges::find(galcore.cores, *wanted, &Core::index);
  if (core != galcore.cores.end()) return *core;
  report.failure =
      Error{ErrorKind::kNotFound, fmt::format("collectors.vivante.core is {}, but {}/info lists no such core",
                                              *wanted, galcore.status_folder)};
  return std::nullopt;
}

void read_memory(Host& host, const Galcore& galcore, DeviceReading& device) {
  const std::string path = galcore.status_folder + "/meminfo";
  const auto text = host.read(path);
  const Pool pool = text ? parse_meminfo(*text) : Pool{};
  device.values.memory_used_bytes = pool.used_bytes;
  const Figure total = pool.total_bytes
                           ? pool.total_bytes
                           : read_figure(host, std::string(kModuleFolder) + "/parameters/contiguousSize");
  if (total > 0) device.values.memory_total_bytes = total;
  if (pool.used_bytes) return;
  device.gaps.push_back(text ? Gap{"memory", path + " gives no use of a system pool"}
                             : explain_unreadable(host, "memory", text.error()));
}

void read_clock(Host& host, const Layout& layout, DeviceReading& device) {
  Measurements& values = device.values;
  Figure scale = read_figure(host, std::string(kDriverFolder) + "/gpu3DClockScale", kFullClockScale);
  if (scale == 0 || scale > 1) scale.reset();
  set_figure(values.throttled, "thermal", read_cooling_in_force(host, layout.cooling_devices));
  if (scale && *scale < 1) values.throttled["thermal"] = 1;
  if (scale) values.throttled.try_emplace("thermal", 0);

  const std::string path = std::string(kClockFolder) + "/clk_rate";
  if (!layout.devfreq_folder.empty()) {
    read_devfreq_clock(host, layout.devfreq_folder).store_in(values);
  } else if (const Figure hertz = read_figure(host, path); hertz > 0) {
    // The thermal divider is inside the core, where the kernel's clock tree does not see it.
    values.frequency_hertz = *hertz * scale.value_or(1);
    values.frequency_max_hertz = hertz;
    if (scale) values.frequency_limit_hertz = values.frequency_hertz;
  }
  if (values.frequency_hertz) return;
  const auto rate = host.read(path);
  Gap gap = rate ? Gap{} : explain_unreadable(host, "clock", rate.error());
  if (gap.fix.empty())
    gap = {"clock", "neither devfreq nor the clock tree gives it, and gc/clk would wake the NPU"};
  device.gaps.push_back(std::move(gap));
}

class VivanteCollector : public Collector {
 public:
  Report poll(const PollContext& context) override {
    Report report;
    const auto galcore = find_galcore(context.host, report.failure);
    if (galcore) {
      refresh_layout(context, *galcore, report);
    } else {
      layout_.reset();
    }
    if (layout_) report.devices.push_back(read_device(context, *galcore, report));
    return report;
  }

 private:
  void refresh_layout(const PollContext& context, const Galcore& galcore, Report& report) {
    const auto core = choose_core(galcore, context.options, report);
    if (!galcore.info_error && !core) {
      layout_.reset();
      return;
    }
    if (galcore.info_error) {
      const ErrorKind kind = galcore.info_error->kind;
      if (kind != ErrorKind::kNotFound && kind != ErrorKind::kPermission) report.failure = galcore.info_error;
      // Losing sight of `info` does not change the hardware.
      if (layout_ && layout_->core && !core) return;
    }
    const bool same_core = layout_ && (core ? layout_->core == core->index : !layout_->core);
    if (same_core && context.host.now() < layout_expiry_) return;
    layout_ = read_layout(context.host, galcore, core);
    layout_expiry_ = context.host.now() + kLayoutLifetime;
  }

  DeviceReading read_device(const PollContext& context, const Galcore& galcore, Report& report) {
    Host& host = context.host;
    DeviceReading device{.name = "vivante0", .identity = layout_->identity};
    device.nodes = {kNode};
    if (layout_->core) device.aliases.push_back(own_core_alias(*layout_->core));
    for (const int64_t index : layout_->graphics_cores) device.aliases.push_back(graphics_core_alias(index));
    const RuntimePower power =
        layout_->device_folder.empty() ? RuntimePower{} : read_runtime_power(host, layout_->device_folder);
    device.health = power.health();
    device.values.active_seconds = power.active_seconds;

    // Before the slower reads, so that the NPU has had no time to fall asleep.
    const Holders holders = read_holders(context, galcore.status_folder);
    report.needs_holders = !context.scan.nodes.contains(kNode);
    const bool asleep = power.status == "suspended" || power.status == "suspending";
    load_.read(host, {galcore, *layout_, holders, context.options.flag("read_load"), asleep}, device, report);
    sorter_.sort(host, holders, device);

    // Without `info`: beside a GPU, only the NPU has a row for core 1.
    device.values.interrupts = parse_interrupts(read_text(host, "/proc/interrupts"),
                                                layout_->core.value_or(layout_->shares_driver ? 1 : 0));
    read_memory(host, galcore, device);
    if (layout_->shares_driver) device.notes.emplace_back("the memory pool is shared with the GPU");
    read_clock(host, *layout_, device);
    read_thermal_zone(host, layout_->thermal_zone, device);
    if (report.failure) device.health.worsen({HealthState::kUnknown, report.failure->message});
    return device;
  }

  std::optional<Layout> layout_;
  TimePoint layout_expiry_;
  LoadMeter load_;
  HolderSorter sorter_;
};

}  // namespace

std::unique_ptr<Collector> make_collector() {
  return std::make_unique<VivanteCollector>();
}

}  // namespace npud::vivante
