#pragma once

#include <string>
#include <vector>

#include "core/host/host.h"
#include "core/model/device.h"

// See the kernel's Documentation/hwmon/sysfs-interface.rst.
namespace npud {

enum class SensorKind { kTemperature, kVoltage, kCurrent, kPower, kEnergy, kFan, kFrequency };

struct HwmonSensor {
  SensorKind kind;
  std::string channel;  // "temp3"
  std::string name;     // Its label in lower case with underscores, else the channel. Unique in its kind.
  std::string path;
};

// Under `<device_folder>/hwmon/hwmon*`. Reads labels but no value; keep the result.
std::vector<HwmonSensor> find_hwmon_sensors(Host& host, const std::string& device_folder);

// In base units. A file can exist and still fail, which gives nothing.
Figure read_sensor(Host& host, const HwmonSensor& sensor);

// Each under its name. The first power and the first energy sensor are the device's own figure; where
// there are several, all of them appear by name too.
void read_sensors(Host& host, const std::vector<HwmonSensor>& sensors, Measurements& values);

}  // namespace npud
