#pragma once

#include <array>
#include <map>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

namespace npud {

// A value in base units. Unknown is empty, never 0.
using Figure = std::optional<double>;
// Values of one kind, keyed by the label that tells them apart.
using Figures = std::map<std::string, double>;

enum class HealthState { kOk, kDegraded, kFailed, kUnknown };
inline constexpr auto kHealthStateNames =
    std::to_array<std::string_view>({"ok", "degraded", "failed", "unknown"});

// In a fault's reason, between its last reading and why there is no newer one.
inline constexpr std::string_view kNoReadingSince = "; no reading since: ";

struct Health {
  HealthState state = HealthState::kUnknown;
  // A fault's is in npud's own words up to the first "; ", and the status page shows that much.
  std::string reason;

  // Keeps the graver of the two: failed, then degraded, then unknown, then ok.
  void worsen(const Health& other);
  bool is_fault() const { return state == HealthState::kDegraded || state == HealthState::kFailed; }
  bool operator==(const Health&) const = default;
};

// How far a utilization can be trusted. Fixed for a device.
enum class Quality { kMeasured, kPowerDerived, kLowerBound };
inline constexpr auto kQualityNames =
    std::to_array<std::string_view>({"measured", "power_derived", "lower_bound"});

inline std::string_view name_of(HealthState state) {
  return kHealthStateNames.at(static_cast<size_t>(state));
}
inline std::string_view name_of(Quality quality) {
  return kQualityNames.at(static_cast<size_t>(quality));
}

// Empty where unknown.
struct Identity {
  std::string vendor;
  std::string model;
  std::string driver;
  std::string driver_version;
  std::string firmware_version;
  std::string bus_id;  // The kernel's name for the bus device: "0000:3b:00.0" or "fdab0000.npu".
  std::string serial;
  std::string uuid;

  void fill_from(const Identity& other);
  bool operator==(const Identity&) const = default;
};

struct Measurements {
  Figure utilization_ratio;
  Figure busy_seconds;  // The driver's counter. Without one, the engine integrates measured utilization.
  Figure active_seconds;
  Figure interrupts;
  Figure memory_used_bytes;
  Figure memory_total_bytes;
  Figure power_watts;
  Figure power_limit_watts;
  Figure energy_joules;
  Figure frequency_hertz;
  Figure frequency_max_hertz;
  Figure frequency_limit_hertz;
  Figure resets;
  Figure pcie_link_speed_transfers_per_second;
  Figure pcie_link_max_speed_transfers_per_second;
  Figure pcie_link_width;
  Figure pcie_link_max_width;

  Figures core_utilization_ratio;  // By core: "0", "1", ...
  Figures temperature_celsius;     // By sensor: "npu" is the chip's own, "soc" a stand-in.
  Figures voltage_volts;           // By sensor, like the next five.
  Figures current_amperes;
  Figures fan_speed_rpm;
  Figures sensor_power_watts;
  Figures sensor_energy_joules;
  Figures sensor_frequency_hertz;
  Figures throttled;    // 0 or 1, by reason: "thermal", "power", "other".
  Figures ecc_errors;   // By kind: "correctable", "uncorrectable".
  Figures pcie_errors;  // By severity: "correctable", "nonfatal", "fatal".

  void fill_from(const Measurements& other);
};

// A member with its JSON key, for code that treats all members alike.
template <typename Owner, typename Value>
struct Field {
  std::string_view key;
  Value Owner::* member;
};

inline constexpr auto kIdentityFields = std::to_array<Field<Identity, std::string>>({
    {"vendor", &Identity::vendor},
    {"model", &Identity::model},
    {"driver", &Identity::driver},
    {"driver_version", &Identity::driver_version},
    {"firmware_version", &Identity::firmware_version},
    {"bus_id", &Identity::bus_id},
    {"serial", &Identity::serial},
    {"uuid", &Identity::uuid},
});

inline constexpr auto kPlainFields = std::to_array<Field<Measurements, Figure>>({
    {"utilization_ratio", &Measurements::utilization_ratio},
    {"busy_seconds", &Measurements::busy_seconds},
    {"active_seconds", &Measurements::active_seconds},
    {"interrupts", &Measurements::interrupts},
    {"memory_used_bytes", &Measurements::memory_used_bytes},
    {"memory_total_bytes", &Measurements::memory_total_bytes},
    {"power_watts", &Measurements::power_watts},
    {"power_limit_watts", &Measurements::power_limit_watts},
    {"energy_joules", &Measurements::energy_joules},
    {"frequency_hertz", &Measurements::frequency_hertz},
    {"frequency_max_hertz", &Measurements::frequency_max_hertz},
    {"frequency_limit_hertz", &Measurements::frequency_limit_hertz},
    {"resets", &Measurements::resets},
    {"pcie_link_speed_transfers_per_second", &Measurements::pcie_link_speed_transfers_per_second},
    {"pcie_link_max_speed_transfers_per_second", &Measurements::pcie_link_max_speed_transfers_per_second},
    {"pcie_link_width", &Measurements::pcie_link_width},
    {"pcie_link_max_width", &Measurements::pcie_link_max_width},
});

inline constexpr auto kLabelledFields = std::to_array<Field<Measurements, Figures>>({
    {"core_utilization_ratio", &Measurements::core_utilization_ratio},
    {"temperature_celsius", &Measurements::temperature_celsius},
    {"voltage_volts", &Measurements::voltage_volts},
    {"current_amperes", &Measurements::current_amperes},
    {"fan_speed_rpm", &Measurements::fan_speed_rpm},
    {"sensor_power_watts", &Measurements::sensor_power_watts},
    {"sensor_energy_joules", &Measurements::sensor_energy_joules},
    {"sensor_frequency_hertz", &Measurements::sensor_frequency_hertz},
    {"throttled", &Measurements::throttled},
    {"ecc_errors", &Measurements::ecc_errors},
    {"pcie_errors", &Measurements::pcie_errors},
});

// Adds the figure only if it is known.
inline void set_figure(Figures& figures, const std::string& label, Figure value) {
  if (value) figures[label] = *value;
}

// The chip's own sensor, else the stand-in, else the hottest.
Figure main_temperature(const Figures& sensors);

// A figure that users would expect and that is missing.
struct Gap {
  std::string figure;  // In status's words: "load", "clock", "temperature".
  std::string reason;
  std::string fix;  // Empty if nothing can be done.
  bool needs_privilege = false;
  // The id under which `npudctl doctor` warns of it. Empty for a gap that a healthy machine has too.
  std::string finding;
};

// A process as a vendor's tool or driver reports it.
struct ProcessUse {
  int pid = 0;
  std::string command;  // Used if /proc lacks the pid.
  Figure memory_bytes;  // Several entries for one pid and device are added up.
};

// One chip, as one collector saw it in one poll.
struct DeviceReading {
  std::string name;
  bool name_is_fallback = false;     // It gives way to another collector's name for the same chip.
  std::vector<std::string> aliases;  // What logs call it, besides its name and bus id.
  Identity identity;
  int chip = 0;         // Tells apart chips that share a bus device.
  bool present = true;  // The engine clears it for a chip that a successful poll no longer finds.
  Health health;
  // With unknown health: the source that reports faults did answer, and has none. An earlier one has ended.
  bool rules_out_faults = false;
  // Set by the engine: there is no current reading, and the fault is that of the last one.
  bool health_is_remembered = false;
  bool values_are_outdated = false;  // Set by the engine: a later poll has failed, or they have expired.
  Quality quality = Quality::kMeasured;
  int core_count = 0;  // Where there is a load for each core, known or not.
  Measurements values;
  std::vector<Gap> gaps;
  std::vector<std::string> notes;  // Shown in status.

  std::vector<std::string> nodes;  // Under /dev. Whoever holds one is listed as a user of this chip.
  std::vector<ProcessUse> processes;
  std::vector<int> bystanders;  // Pids that hold a node for another purpose, such as graphics.
};

}  // namespace npud
