#include "core/host/hwmon.h"

#include <algorithm>

#include "core/base/text.h"
#include "core/host/attributes.h"

namespace npud {
namespace {

struct SensorType {
  std::string_view prefix;
  double per_unit;
  Figures Measurements::* by_name;
  Figure Measurements::* whole_device = nullptr;
};

// In the order of SensorKind.
constexpr auto kSensorTypes = std::to_array<SensorType>({
    {"temp", 1e3, &Measurements::temperature_celsius},
    {"in", 1e3, &Measurements::voltage_volts},
    {"curr", 1e3, &Measurements::current_amperes},
    {"power", 1e6, &Measurements::sensor_power_watts, &Measurements::power_watts},
    {"energy", 1e6, &Measurements::sensor_energy_joules, &Measurements::energy_joules},
    {"fan", 1, &Measurements::fan_speed_rpm},
    {"freq", 1, &Measurements::sensor_frequency_hertz},
});

std::string label_as_name(const std::string& label) {
  const std::string lowered = lower_case(label);
  const auto words = split_words(lowered);
  return join({words.begin(), words.end()}, "_");
}

void add_sensors_in(Host& host, const std::string& folder, std::vector<HwmonSensor>& sensors) {
  const auto files = entries(host, folder);
  const auto has_file = [&](const std::string& name) { return std::ranges::count(files, name) > 0; };
  for (const std::string& file : files) {
    const std::string channel = file.substr(0, file.find('_'));
    const auto* type = std::ranges::find_if(
        kSensorTypes, [&](const SensorType& any) { return numbered(channel, any.prefix).has_value(); });
    const bool is_value =
        file == channel + "_input" || (file == channel + "_average" && !has_file(channel + "_input"));
    if (type == kSensorTypes.end() || !is_value) continue;

    HwmonSensor sensor{static_cast<SensorKind>(type - kSensorTypes.begin()), channel, "",
                       folder + "/" + file};
    if (has_file(channel + "_label"))
      sensor.name = label_as_name(read_text(host, folder + "/" + channel + "_label"));
    if (sensor.name.empty()) sensor.name = channel;
    const auto is_taken = [&](const HwmonSensor& other) {
      return other.kind == sensor.kind && other.name == sensor.name;
    };
    const std::string wanted = sensor.name;
    for (int copy = 2; std::ranges::any_of(sensors, is_taken); ++copy)
      sensor.name = wanted + "_" + std::to_string(copy);
    sensors.push_back(std::move(sensor));
  }
}

}  // namespace

std::vector<HwmonSensor> find_hwmon_sensors(Host& host, const std::string& device_folder) {
  std::vector<HwmonSensor> sensors;
  for (const std::string& name : entries(host, device_folder + "/hwmon")) {
    if (numbered(name, "hwmon")) add_sensors_in(host, device_folder + "/hwmon/" + name, sensors);
  }
  return sensors;
}

Figure read_sensor(Host& host, const HwmonSensor& sensor) {
  if (sensor.kind == SensorKind::kTemperature) return read_celsius(host, sensor.path);
  const auto raw = read_integer(host, sensor.path);
  const bool has_sign = sensor.kind == SensorKind::kVoltage || sensor.kind == SensorKind::kCurrent;
  if (!raw || (*raw < 0 && !has_sign)) return std::nullopt;
  return static_cast<double>(*raw) / kSensorTypes.at(static_cast<size_t>(sensor.kind)).per_unit;
}

void read_sensors(Host& host, const std::vector<HwmonSensor>& sensors, Measurements& values) {
  for (const HwmonSensor& sensor : sensors) {
    const SensorType& type = kSensorTypes.at(static_cast<size_t>(sensor.kind));
    const Figure value = read_sensor(host, sensor);
    if (type.whole_device != nullptr) {
      if (&*std::ranges::find(sensors, sensor.kind, &HwmonSensor::kind) == &sensor)
        values.*type.whole_device = value;
      if (std::ranges::count(sensors, sensor.kind, &HwmonSensor::kind) == 1) continue;
    }
    set_figure(values.*type.by_name, sensor.name, value);
  }
}

}  // namespace npud
