#include <algorithm>

#include "core/base/time.h"
#include "npudctl/terminal/event_view.h"
#include "npudctl/terminal/units.h"
#include "npudctl/top/grid.h"
#include "npudctl/top/panels.h"

namespace npud::top {
namespace {

// The time for today's, and the date too for older ones.
std::string event_time(const ShownEvent& event) {
  const std::string time = format_local_time(event.last_seconds());
  if (time.size() < 19) return "";
  return time.starts_with(format_local_time(unix_seconds_now()).substr(0, 10)) ? time.substr(11)
                                                                               : time.substr(5, 11);
}

std::string event_detail(const ShownEvent& event) {
  const std::string code = event_code(event);
  const std::string& text = event.meaning.empty() ? event.message : event.meaning;
  return code + (code.empty() || text.empty() ? "" : ": ") + text;
}

}  // namespace

void draw_event_list(Canvas& canvas, Area area, const std::vector<ShownEvent>& events, std::string when_empty,
                     int& first) {
  Grid grid{{{"EVENTS", 8}, {"DEVICE", 9}, {"KIND", 11}, {"SOURCE", 8, 2}, {"DETAIL", 16, 1, false, true}}};
  grid.when_empty = std::move(when_empty);
  for (const ShownEvent& event : events) {
    grid.rows.push_back({{event_time(event)},
                         {event_subject(event)},
                         {event_kind(event), Ink::kBad},
                         {event_process(event)},
                         {event_detail(event)}});
  }
  std::ranges::reverse(grid.rows);
  grid.draw(canvas, area, first);
}

}  // namespace npud::top
