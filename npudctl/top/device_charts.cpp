#include <algorithm>

#include "core/base/text.h"
#include "core/base/time.h"
#include "npudctl/terminal/device_table.h"
#include "npudctl/terminal/units.h"
#include "npudctl/top/chart.h"
#include "npudctl/top/panels.h"

namespace npud::top {
namespace {

constexpr int kRowsForTwoTiers = 11;
constexpr int kNarrowestBox = 18;

struct Track {
  std::string title;
  std::string figure;
  std::string reading;
  Figure top;  // Without one, a little above the highest value in sight.
  std::optional<Ink> ink;
};

class DeviceCharts {
 public:
  DeviceCharts(Canvas& canvas, const Scene& scene, const Controls& controls)
      : canvas_(canvas),
        scene_(scene),
        device_(scene.devices().at(controls.device)),
        name_(device_.name),
        window_{scene.chart_end, controls.seconds_per_column()} {}

  void draw(Area area) {
    std::vector<Track> strips = core_tracks();
    const std::vector<Track> others = other_tracks();
    const int count = static_cast<int>(others.size());
    const bool two_tiers =
        area.height >= kRowsForTwoTiers && count > 0 && area.width >= count * kNarrowestBox;
    if (two_tiers) {
      Area tier = area.take_bottom(std::min(area.height * 2 / 5, 10));
      for (int i = 0; i < count; ++i) {
        const Track& track = others[i];
        plot(canvas_.box(tier.take_left(tier.width / (count - i)), track.title, track.reading, *track.ink),
             track);
      }
    } else {
      strips.insert(strips.begin(), others.begin(), others.end());
    }
    if (!strips.empty())
      draw_strips(area.take_right(area.width * 2 / 5), two_tiers ? "Cores" : "Readings", strips);
    draw_load(area);
  }

 private:
  std::vector<Track> core_tracks() const {
    std::vector<Track> tracks;
    for (const auto& [core, load] : device_.values.core_utilization_ratio)
      tracks.push_back({"Core " + core, Timeline::core_figure(core), format_rounded(load, "%", 0.01), 1});
    std::ranges::sort(tracks, natural_less, &Track::title);
    if (tracks.size() == 1) tracks.clear();  // It would repeat the load.
    return tracks;
  }

  std::vector<Track> other_tracks() const {
    const Measurements& now = device_.values;
    const Figure heat = main_temperature(now.temperature_celsius);
    std::vector<Track> tracks;
    const auto add = [&](Figure current, const Track& track) {
      if (current || highest(track, kNarrowestBox * 4)) tracks.push_back(track);
    };
    add(now.memory_used_bytes,
        {"Memory", kMemoryFigure, format_memory(now.memory_used_bytes, now.memory_total_bytes),
         now.memory_total_bytes, Ink::kMemory});
    add(heat, {"Temp", kHeatFigure, format_rounded(heat, "C"), 110, Ink::kWarning});
    add(now.power_watts,
        {"Power", kPowerFigure, format_watts(now.power_watts), now.power_limit_watts, Ink::kAccent});
    add(now.frequency_hertz, {"Clock", kClockFigure, format_rounded(now.frequency_hertz, "MHz", 1e6),
                              now.frequency_max_hertz, Ink::kClock});
    return tracks;
  }

  Figure highest(const Track& track, int columns) const {
    const auto values = scene_.timeline.columns(name_, track.figure, window_, columns);
    return values.empty() ? Figure() : std::ranges::max(values);
  }

  void plot(Area area, const Track& track) {
    const double top = track.top ? *track.top : highest(track, area.width).value_or(0) * 1.25;
    draw_chart(canvas_, area, scene_.timeline.columns(name_, track.figure, window_, area.width), top,
               track.ink);
  }

  void draw_strips(Area area, std::string_view title, const std::vector<Track>& tracks) {
    const int count = static_cast<int>(tracks.size());
    const int hidden = count - (area.height - 2);
    Area inside = canvas_.box(area, title, hidden > 0 ? std::to_string(hidden) + " more" : "", Ink::kDim);
    int reading_width = 4;
    for (const Track& track : tracks)
      reading_width = std::max(reading_width, canvas_.width_of(track.reading));
    const int rows = std::max(inside.height / count, 1);
    for (const Track& track : tracks) {
      Area strip = inside.take_top(rows);
      Area label = strip.take_left(count > 10 ? 8 : 7).take_bottom(1);
      Area reading = strip.take_right(reading_width + 1).take_bottom(1);
      canvas_.write(label, track.title);
      canvas_.write_right(reading, track.reading, Ink::kBold);
      plot(strip, track);
    }
  }

  void draw_load(Area area) {
    const Track load{.figure = kLoadFigure, .top = 1};
    const std::string reading = load_text(device_, canvas_.terminal());
    Area inside = canvas_.box(area, name_ + " load", reading);
    if (reading.empty() && !highest(load, inside.width)) {
      explain_missing_load(inside);
      return;
    }
    const Area axis = inside.take_left(5);
    const auto mark = [&](int row, std::string_view text) {
      Area line{axis.x, axis.y + row, axis.width, std::min(axis.height, 1)};
      canvas_.write_right(line, text, Ink::kDim);
    };
    if (axis.height >= 5) mark(axis.height / 2, "50% ");
    mark(axis.height - 1, "0% ");
    mark(0, "100% ");
    plot(inside, load);

    Area edge{inside.x, inside.y + inside.height, inside.width, 1};
    canvas_.write_right(edge, " now ", Ink::kDim);
    canvas_.write(
        edge,
        " " + format_duration(std::chrono::seconds(window_.seconds_per_column) * inside.width) + " ago ",
        Ink::kDim);
  }

  void explain_missing_load(Area inside) {
    std::string text = "No load is reported.";
    for (const Gap& gap : device_.gaps) {
      if (!contains(gap.figure, "load") && !contains(gap.figure, "utilization")) continue;
      text = "No load: " + gap.reason + (!gap.fix.empty() ? ". To get it: " + gap.fix : "");
    }
    const std::string wrapped = wrap(text, inside.width, 1);
    for (const std::string_view line : split_lines(wrapped)) canvas_.write_line(inside, line, Ink::kDim);
  }

  Canvas& canvas_;
  const Scene& scene_;
  const ShownDevice& device_;
  std::string name_;
  Window window_;
};

}  // namespace

void draw_device_charts(Canvas& canvas, Area area, const Scene& scene, const Controls& controls) {
  if (area.height >= 3) DeviceCharts(canvas, scene, controls).draw(area);
}

}  // namespace npud::top
