#pragma once

#include <array>
#include <string>
#include <string_view>

namespace npud {

enum class MetricKind { kGauge, kCounter, kHistogram };

struct MetricSpec {
  std::string_view name;
  MetricKind kind;
  std::string_view labels;  // Separated by one blank.
  std::string_view help;
};

// Every metric, in the order of the exposition. docs/metrics.md is generated from this table.
// clang-format off
inline constexpr auto kCatalogue = [] {
  using enum MetricKind;
  return std::to_array<MetricSpec>({
  {"npu_info", kGauge, "device vendor model driver driver_version firmware_version bus_id serial uuid",
   "Identity of the chip. Always 1; a label is empty where unknown."},
  {"npu_present", kGauge, "device", "1 while the chip is there, 0 once it is lost."},
  {"npu_health", kGauge, "device state",
   "1 for the current state and 0 for the others: ok, degraded, failed, unknown."},
  {"npu_utilization_ratio", kGauge, "device quality",
   "Load from 0 to 1, as the mean over cores. The quality is measured, power_derived or lower_bound."},
  {"npu_core_utilization_ratio", kGauge, "device core", "Load of one core, from 0 to 1."},
  {"npu_busy_seconds_total", kCounter, "device",
   "Time spent working: the driver's counter, else load samples added up. Only where load is measured."},
  {"npu_active_seconds_total", kCounter, "device",
   "Time powered on, from runtime power management. Not utilization."},
  {"npu_interrupts_total", kCounter, "device",
   "Interrupts from the chip: a sign of work where there is no load figure."},
  {"npu_memory_used_bytes", kGauge, "device", "Memory in use by the device."},
  {"npu_memory_total_bytes", kGauge, "device", "Memory that the device has. Never the host's RAM."},
  {"npu_temperature_celsius", kGauge, "device sensor",
   "Temperature. The sensor npu is the chip's own; soc is a stand-in."},
  {"npu_power_watts", kGauge, "device", "Power draw. A card's power appears once, on its first chip."},
  {"npu_power_limit_watts", kGauge, "device", "Power limit in force."},
  {"npu_energy_joules_total", kCounter, "device", "Energy used."},
  {"npu_frequency_hertz", kGauge, "device", "Present clock."},
  {"npu_frequency_max_hertz", kGauge, "device", "The hardware's highest clock."},
  {"npu_frequency_limit_hertz", kGauge, "device", "Cap on the clock that is in force."},
  {"npu_voltage_volts", kGauge, "device sensor", "Supply voltage."},
  {"npu_current_amperes", kGauge, "device sensor", "Supply current."},
  {"npu_fan_speed_rpm", kGauge, "device sensor", "Fan speed, in revolutions per minute."},
  {"npu_sensor_power_watts", kGauge, "device sensor",
   "Each power sensor of a device that has several. They may overlap: add up npu_power_watts instead."},
  {"npu_sensor_energy_joules_total", kCounter, "device sensor",
   "Each energy sensor of a device that has several."},
  {"npu_sensor_frequency_hertz", kGauge, "device sensor", "Each clock sensor of the device."},
  {"npu_throttled", kGauge, "device reason",
   "1 while the chip is slowed for this reason: thermal, power or other."},
  {"npu_resets_total", kCounter, "device", "Resets that the driver has counted."},
  {"npu_ecc_errors_total", kCounter, "device kind", "Memory errors: correctable or uncorrectable."},
  {"npu_pcie_link_speed_transfers_per_second", kGauge, "device", "Present speed of each PCIe lane."},
  {"npu_pcie_link_max_speed_transfers_per_second", kGauge, "device", "Highest speed of each PCIe lane."},
  {"npu_pcie_link_width", kGauge, "device", "PCIe lanes in use."},
  {"npu_pcie_link_max_width", kGauge, "device", "PCIe lanes that the card has."},
  {"npu_pcie_errors_total", kCounter, "device severity", "PCIe errors: correctable, nonfatal or fatal."},
  {"npu_devices_expected", kGauge, "vendor",
   "Chips that should be there: from the configuration, else the most seen or found on the PCI bus."},

  {"npu_processes", kGauge, "device", "Processes that hold or use the device."},
  {"npu_process_info", kGauge, "device pid command user unit container_id pod_uid slurm_job",
   "A process on a device. Always 1; the device is empty where the vendor's data cannot tell."},
  {"npu_process_memory_bytes", kGauge, "device pid", "Device memory that the process uses."},

  {"npu_devfreq_info", kGauge, "devfreq kind governor",
   "A scaled clock and its governor. Always 1. The kind is npu, gpu, memory or other."},
  {"npu_devfreq_frequency_hertz", kGauge, "devfreq kind", "Present frequency."},
  {"npu_devfreq_min_frequency_hertz", kGauge, "devfreq kind", "Lower limit in force."},
  {"npu_devfreq_max_frequency_hertz", kGauge, "devfreq kind", "Upper limit in force."},
  {"npu_devfreq_load_ratio", kGauge, "devfreq kind",
   "Load from 0 to 1, where the kernel has a true one. Never for an NPU."},
  {"npu_devfreq_transitions_total", kCounter, "devfreq kind", "Changes of frequency."},
  {"npu_devfreq_time_in_state_seconds_total", kCounter, "devfreq kind hertz",
   "Time at each frequency, busy or idle."},

  {"npu_log_lines_total", kCounter, "vendor component level",
   "Log lines, by level: trace, debug, info, warning, error, critical."},
  {"npu_events_total", kCounter, "vendor kind device",
   "Failures and changes of health, each counted once, also where repeats share an event. The device is empty where unknown."},
  {"npu_error_codes_total", kCounter, "vendor code name", "Vendors' error codes, once for each failure."},
  {"npu_profiled_run_duration_seconds", kHistogram, "vendor source",
   "Runs in profile logs. Profiling slows a run, so this is not production latency."},
  {"npu_operator_seconds_total", kCounter, "vendor source op target",
   "Time of profiled runs by operator. The target is npu, shader, gpu or cpu."},
  {"npu_cpu_fallback_operators", kGauge, "vendor source",
   "Operators left to the CPU in the latest profiled run or model load."},
  {"npu_host_threads", kGauge, "vendor source setting", "From a thread search: current, best and max."},
  {"npu_debug_processes", kGauge, "vendor variable", "Running jobs that this debug switch slows."},
  {"npu_debug_artifacts", kGauge, "vendor kind", "Debug dumps and log folders: kernel_meta, ddb, dfa, logs."},
  {"npu_debug_artifact_bytes", kGauge, "vendor kind", "Their size."},
  {"npu_debug_artifact_newest_timestamp_seconds", kGauge, "vendor kind",
   "When one of them was last written, as Unix time."},

  {"npud_collector_up", kGauge, "collector", "1 if the collector's latest poll succeeded."},
  {"npud_collector_stuck", kGauge, "collector",
   "1 from the moment a poll passes its deadline until one ends in time."},
  {"npud_collector_paused", kGauge, "collector", "1 while the collector is paused."},
  {"npud_collector_duration_seconds", kGauge, "collector", "How long the latest poll took."},
  {"npud_collector_last_success_timestamp_seconds", kGauge, "collector",
   "When a poll last succeeded, as Unix time."},
  {"npud_collector_errors_total", kCounter, "collector reason", "Polls that failed."},
  {"npud_followed_logs", kGauge, "", "Log files and journal units being followed."},
  {"npud_dropped_total", kCounter, "reason", "Things given up because they passed a limit."},
  {"npud_build_info", kGauge, "version", "The version of npud. Always 1."},
  {"npud_config_last_reload_successful", kGauge, "", "0 if the latest reload was refused."},
  {"process_cpu_seconds_total", kCounter, "", "CPU time that npud has used."},
  {"process_resident_memory_bytes", kGauge, "", "Resident memory of npud."},
  {"process_virtual_memory_bytes", kGauge, "", "Address space of npud."},
  {"process_open_fds", kGauge, "", "Open file descriptors of npud."},
  {"process_max_fds", kGauge, "", "Limit on npud's file descriptors."},
  {"process_threads", kGauge, "", "Threads of npud."},
  {"process_start_time_seconds", kGauge, "", "When npud started, as Unix time."},
  });
}();
// clang-format on

// The catalogue as a Markdown table.
std::string catalogue_markdown();

}  // namespace npud
