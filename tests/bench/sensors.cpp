#include <array>
#include <thread>

#include "tests/bench/parts.h"
#include "tests/sim/kernel.h"

// Cards with hwmon sensors, read by npud and by node_exporter.
namespace npud::bench {
namespace {

struct Sensor {
  const char* channel;
  const char* label;
  int lowest;  // Readings keep their number of digits, so that a file changes in one write.
  int span;
  double per_unit;
  const char* npud_metric;
  const char* peer_metric;
};

constexpr auto kSensors = std::to_array<Sensor>({
    {"temp1", "npu", 45'000, 35'000, 1e3, "npu_temperature_celsius", "node_hwmon_temp_celsius"},
    {"temp2", "memory", 40'000, 30'000, 1e3, "npu_temperature_celsius", "node_hwmon_temp_celsius"},
    {"temp3", "inlet", 22'000, 8000, 1e3, "npu_temperature_celsius", "node_hwmon_temp_celsius"},
    {"temp4", "outlet", 35'000, 15'000, 1e3, "npu_temperature_celsius", "node_hwmon_temp_celsius"},
    {"in0", "core", 720, 160, 1e3, "npu_voltage_volts", "node_hwmon_in_volts"},
    {"in1", "supply", 11'900, 200, 1e3, "npu_voltage_volts", "node_hwmon_in_volts"},
    {"curr1", "core", 20'000, 70'000, 1e3, "npu_current_amperes", "node_hwmon_curr_amps"},
    {"curr2", "supply", 10'000, 9000, 1e3, "npu_current_amperes", "node_hwmon_curr_amps"},
    {"power1", "board", 100'000'000, 50'000'000, 1e6, "npu_power_watts", "node_hwmon_power_watt"},
    {"fan1", "blower", 2000, 4000, 1, "npu_fan_speed_rpm", "node_hwmon_fan_rpm"},
});
constexpr int kWarmUpSeconds = 3;

// The step is a prime that divides no span, so every sensor changes in every second.
int reading(const Sensor& sensor, int card, int second) {
  return sensor.lowest + (7919 * (second + (31 * card)) % sensor.span);
}

std::string bus_of(int card) {
  return fmt::format("0000:{:02x}", 0x10 + card);
}

std::string hwmon_of(int card) {
  return fmt::format("/sys/devices/pci{0}/{0}:00.0/hwmon/hwmon{1}/", bus_of(card), card);
}

sim::Tree readings(int cards, int second, sim::Tree tree = {}) {
  for (int card = 0; card < cards; ++card) {
    for (const Sensor& sensor : kSensors)
      tree.value(hwmon_of(card) + sensor.channel + "_input", reading(sensor, card, second));
  }
  return tree;
}

sim::Tree server_with(int cards) {
  sim::Tree tree = sim::draw_machine("empty");
  for (int card = 0; card < cards; ++card) {
    const std::string device = sim::add_pci_device(tree, bus_of(card) + ":00.0", 0x1234, 0x0a16, "simaccel");
    const std::string name = fmt::format("accel{}", card);
    sim::add_runtime_power(tree, device, "active", 1000);
    tree.value(sim::add_class_device(tree, "accel", name, device) + "/dev", fmt::format("261:{}", card));
    tree.file("/dev/accel/" + name, "");
    tree.value(sim::add_class_device(tree, "hwmon", fmt::format("hwmon{}", card), device) + "/name",
               "simaccel");
    for (const Sensor& sensor : kSensors)
      tree.value(hwmon_of(card) + sensor.channel + "_label", sensor.label);
  }
  return readings(cards, 0, std::move(tree));
}

double npud_value(const Exposition& scrape, const Sensor& sensor, int card) {
  std::vector<std::string> labels{fmt::format("device=\"accel{}\"", card)};
  if (!contains(sensor.channel, "power")) labels.push_back(fmt::format("sensor=\"{}\"", sensor.label));
  return scrape.only(sensor.npud_metric, labels);
}

double peer_value(const Exposition& scrape, const Sensor& sensor, int card) {
  return scrape.only(sensor.peer_metric,
                     {bus_of(card) + ":00", fmt::format("sensor=\"{}\"", sensor.channel)});
}

// One program, scraped once a second.
class Contender {
 public:
  Contender(Exporter& exporter, std::string name, decltype(&npud_value) value_of, int cards)
      : exporter_(exporter), name_(std::move(name)), value_of_(value_of), cards_(cards) {}

  void scrape(bool counts) {
    const Exposition scrape = exporter_.scraper.scrape();
    const double newest = value_of_(scrape, kSensors[0], cards_ - 1);
    const bool is_new = std::exchange(last_value_, newest) != newest;
    if (!counts) return;
    if (is_new) fresh_scrape_seconds.push_back(scrape.seconds);
    const Memory memory = exporter_.process.memory();
    resident_bytes.push_back(memory.resident_bytes);
    private_bytes.push_back(memory.private_bytes);
  }

  void start_clock() { cpu_seconds = -exporter_.process.cpu_seconds(); }
  void stop_clock() { cpu_seconds += exporter_.process.cpu_seconds(); }

  // The sensors must have stood still for an interval.
  void check(int last_second) const {
    // A program that read less often than it was scraped would look cheaper than it is.
    require(10 * fresh_scrape_seconds.size() >= 7 * resident_bytes.size(),
            fmt::format("only {} of {} scrapes of {} had new data", fresh_scrape_seconds.size(),
                        resident_bytes.size(), name_));
    const Exposition scrape = exporter_.scraper.scrape();
    for (int card = 0; card < cards_; ++card) {
      for (const Sensor& sensor : kSensors) {
        require_equal(value_of_(scrape, sensor, card), reading(sensor, card, last_second) / sensor.per_unit,
                      fmt::format("{} of card {} in {}", sensor.channel, card, name_));
      }
    }
  }

  double cpu_seconds = 0;
  std::vector<double> fresh_scrape_seconds;
  std::vector<double> resident_bytes;
  std::vector<double> private_bytes;

 private:
  Exporter& exporter_;
  std::string name_;
  decltype(&npud_value) value_of_;
  int cards_;
  double last_value_ = 0;
};

// npud polls at whole seconds from its start. The change and each scrape keep clear of that moment
// and of each other, so that each finds the processor idle.
void race(Site& site, int cards, int seconds, const std::vector<Contender*>& contenders) {
  constexpr Duration kGap = std::chrono::milliseconds(220);
  int now = 0;
  const auto step = [&](bool counts) {
    TimePoint turn = Clock::now();
    for (Contender* contender : contenders) {
      std::this_thread::sleep_until(turn += kGap);
      contender->scrape(counts);
    }
    std::this_thread::sleep_until(turn + kGap);
    site.update(readings(cards, ++now));
  };
  each_second(kWarmUpSeconds, [&](int) { step(false); });
  for (Contender* contender : contenders) contender->start_clock();
  each_second(seconds, [&](int) { step(true); });
  for (Contender* contender : contenders) contender->stop_clock();
  std::this_thread::sleep_for(std::chrono::milliseconds(1500));
  for (const Contender* contender : contenders) contender->check(now);
}

}  // namespace

Rows measure_scrape(const Options& options) {
  constexpr int kCards = 16;
  const int seconds = options.size(30, 5);
  Site site(options, server_with(kCards));
  Exporter peer_program = Exporter::node_exporter(site);
  Exporter npud_program = Exporter::npud(site);
  Contender npud(npud_program, "npud", npud_value, kCards);
  Contender peer(peer_program, "node_exporter", peer_value, kCards);
  race(site, kCards, seconds, {&npud, &peer});

  const double cpu_ratio = peer.cpu_seconds / npud.cpu_seconds;
  const double wait = median(npud.fresh_scrape_seconds);
  const double peer_wait = median(peer.fresh_scrape_seconds);
  const double resident = median(npud.resident_bytes);
  const double peer_resident = median(peer.resident_bytes);
  const double own = median(npud.private_bytes);
  const double peak = npud_program.process.memory().peak_bytes;
  const double peer_peak = peer_program.process.memory().peak_bytes;
  const std::string by = "node_exporter ";
  return {
      {"16 devices of 10 sensors: CPU a second",
       as_time(npud.cpu_seconds / seconds),
       by + as_time(peer.cpu_seconds / seconds),
       as_times(cpu_ratio) + " less",
       {as_times, true, 4, 10},
       cpu_ratio},
      {"The same: a scrape of new data",
       as_time(wait),
       by + as_time(peer_wait),
       as_times(peer_wait / wait) + " faster",
       {as_times, true, 4, 20},
       peer_wait / wait},
      {"The same: memory (PSS)",
       as_megabytes(resident),
       by + as_megabytes(peer_resident),
       as_times(resident / peer_resident),
       {as_times, false, 0.6, 0.4},
       resident / peer_resident},
      {"The same: peak memory", as_megabytes(peak), by + as_megabytes(peer_peak), as_times(peak / peer_peak)},
      {"The same: private memory",
       as_megabytes(own),
       by + as_megabytes(median(peer.private_bytes)),
       as_times(own / median(peer.private_bytes)),
       {as_megabytes, false, 3e6},
       own}};
}

Rows grow_devices(const Options& options) {
  const int seconds = options.size(10, 5);
  return compare_sizes({"devices", "a second", options.size(16, 2)}, [&](int cards) {
    Site site(options, server_with(cards));
    Exporter program = Exporter::npud(site);
    Contender npud(program, "npud", npud_value, cards);
    race(site, cards, seconds, {&npud});
    return Cost{npud.cpu_seconds / seconds, program.process.memory().peak_bytes};
  });
}

}  // namespace npud::bench
