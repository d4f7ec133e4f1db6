#include "collectors/gaudi/firmware.h"

#include <algorithm>

#include "collectors/gaudi/status.h"
#include "core/base/text.h"
#include "core/host/attributes.h"
#include "core/host/hwmon.h"

namespace npud::gaudi {
namespace {

constexpr Duration kSlowRead = std::chrono::seconds(1);
constexpr Duration kRest = std::chrono::seconds(60);
constexpr const char* kSlowProblem = "the firmware was slow to answer, and is left alone for a minute";

bool is_on_chip(const HwmonSensor& sensor) {
  const auto channel = numbered(sensor.channel, "temp");
  return channel >= 1 && channel <= 4;
}

// One poll's reads of one card. They stop for good once it resets or is slow.
class CardFirmware {
 public:
  CardFirmware(Host& host, const SysfsCard& card, bool resting) : host_(host), card_(card) {
    if (resting) reading_.problem = kSlowProblem;
  }

  void read_main_figures() {
    Measurements& values = reading_.values;
    values.frequency_hertz = attribute("clk_cur_freq_mhz", 1e6);
    values.frequency_limit_hertz = attribute("clk_max_freq_mhz", 1e6);
    values.frequency_max_hertz = values.frequency_limit_hertz;
    if (const Figure milliwatts = attribute("max_power", 1)) values.power_limit_watts = *milliwatts / 1000;

    if (reading_.problem.empty()) sensors_ = find_hwmon_sensors(host_, card_.pci_folder);
    Figure hottest;
    for (const HwmonSensor& sensor : sensors_) {
      if (!is_on_chip(sensor)) continue;
      const Figure celsius = ask([&] { return read_sensor(host_, sensor); });
      set_figure(values.temperature_celsius, sensor.name, celsius);
      hottest = std::max(hottest, celsius);
    }
    set_figure(values.temperature_celsius, "npu", hottest);
  }

  void read_other_sensors(Duration reserve) {
    for (const HwmonSensor& sensor : sensors_) {
      // Power channels carry the firmware's own number, whose scale is not known.
      if (is_on_chip(sensor) || sensor.kind == SensorKind::kPower) continue;
      if (host_.time_left() <= reserve) return;
      ask([&] {
        read_sensors(host_, {sensor}, reading_.values);
        return Figure();
      });
    }
  }

  const FirmwareReading& reading() const { return reading_; }
  bool was_slow() const { return was_slow_; }

 private:
  template <typename Read>
  Figure ask(Read read) {
    if (!reading_.problem.empty()) return std::nullopt;
    // A reset can begin between any two reads, and asking costs the card nothing.
    if (const std::string status = read_status(host_, card_); !is_operational(status)) {
      reading_.problem =
          status.empty() ? "the card's status is unknown, so its firmware is not asked"
                         : "the firmware is not asked while the card is \"" + printable(status, 60) + "\"";
      return std::nullopt;
    }
    const TimePoint start = host_.now();
    const bool had_time = host_.time_left() > Duration::zero();
    const Figure value = read();
    was_slow_ = host_.now() - start >= kSlowRead || (had_time && host_.time_left() <= Duration::zero());
    if (was_slow_) reading_.problem = kSlowProblem;
    return value;
  }

  // None of these can truly be 0.
  Figure attribute(const std::string& name, double factor) {
    const Figure value = ask([&] { return read_figure(host_, card_.folder + "/" + name); });
    return value && *value > 0 ? Figure(*value * factor) : std::nullopt;
  }

  Host& host_;
  const SysfsCard& card_;
  std::vector<HwmonSensor> sensors_;
  FirmwareReading reading_;
  bool was_slow_ = false;
};

}  // namespace

std::vector<FirmwareReading> FirmwareReader::read(Host& host, const std::vector<SysfsCard>& cards) {
  std::erase_if(resting_until_, [&](const auto& entry) { return entry.second <= host.now(); });
  const Duration reserve = host.time_left() / 4;
  std::vector<CardFirmware> firmwares;
  firmwares.reserve(cards.size());
  for (const SysfsCard& card : cards) {
    firmwares.emplace_back(host, card, resting_until_.contains(card.folder)).read_main_figures();
  }
  // A card has dozens of other sensors, so they wait until every card has its main figures.
  std::vector<FirmwareReading> readings;
  for (size_t i = 0; i < cards.size(); ++i) {
    firmwares[i].read_other_sensors(reserve);
    if (firmwares[i].was_slow()) resting_until_[cards[i].folder] = host.now() + kRest;
    readings.push_back(firmwares[i].reading());
  }
  return readings;
}

}  // namespace npud::gaudi
