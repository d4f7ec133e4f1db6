#include "tests/fuzz/checks.h"

#include <algorithm>
#include <nlohmann/json.hpp>
#include <stdexcept>
#include <unordered_set>

#include "collectors/registry.h"
#include "core/base/text.h"
#include "daemon/metrics/exposition.h"
#include "engine/api/shown.h"
#include "npudctl/terminal/event_view.h"
#include "npudctl/terminal/status_view.h"

namespace npud::fuzz {
namespace {

// Judged by another's decoder than the one that cleaned it.
bool is_utf8(std::string_view text) try {
  return std::ranges::all_of(text, [](unsigned char c) { return c < 0x80; }) ||
         !nlohmann::json(text).dump().empty();
} catch (const nlohmann::json::type_error&) {
  return false;
}

bool take(std::string_view& text, char wanted) {
  const bool found = !text.empty() && text.front() == wanted;
  if (found) text.remove_prefix(1);
  return found;
}

std::string_view take_name(std::string_view& text) {
  size_t size = 0;
  for (const char c : text) {
    if (c != '_' && (c < 'a' || c > 'z') && (size == 0 || c < '0' || c > '9')) break;
    ++size;
  }
  const std::string_view name = text.substr(0, size);
  text.remove_prefix(size);
  return name;
}

bool take_label(std::string_view& text) {
  if (take_name(text).empty() || !take(text, '=') || !take(text, '"')) return false;
  while (!text.empty() && text.front() != '"') {
    if (!take(text, '\\')) {
      text.remove_prefix(1);
    } else if (!take(text, '\\') && !take(text, '"') && !take(text, 'n')) {
      return false;
    }
  }
  return take(text, '"');
}

bool take_labels(std::string_view& text) {
  if (!take(text, '{')) return true;
  do {
    if (!take_label(text)) return false;
  } while (take(text, ','));
  return take(text, '}');
}

bool is_possible(std::string_view name, double value) {
  if (name.ends_with("_ratio")) return value >= 0 && value <= 1;
  constexpr auto kSignedUnits = std::to_array<std::string_view>({"_celsius", "_volts", "_amperes"});
  return value >= 0 || std::ranges::any_of(kSignedUnits, [&](auto unit) { return name.ends_with(unit); });
}

class ExpositionReader {
 public:
  void read(std::string_view line) {
    if (line.starts_with("# HELP ")) return;
    if (!line.starts_with("# TYPE ")) return read_sample(line);
    std::string_view rest = line.substr(7);
    family_ = take_name(rest);
    is_histogram_ = rest == " histogram";
    require(is_histogram_ || rest == " gauge" || rest == " counter", "a family has a type", line);
    require(families_.insert(family_).second, "a family appears once", line);
  }

 private:
  void read_sample(std::string_view line) {
    std::string_view rest = line;
    const std::string_view name = take_name(rest);
    require(!family_.empty() && name.starts_with(family_), "a series stands in its family", line);
    const std::string_view part = name.substr(family_.size());
    require(is_histogram_ ? part == "_bucket" || part == "_sum" || part == "_count" : part.empty(),
            "a series has its family's name", line);
    require(take_labels(rest) && take(rest, ' '), "labels are well formed", line);
    require(series_.insert(line.substr(0, line.size() - rest.size())).second, "a series appears once", line);
    const Figure value = parse_number(rest);
    require(value && is_possible(name, *value), "a value is one that its name allows", line);
  }

  std::string_view family_;
  bool is_histogram_ = false;
  std::unordered_set<std::string_view> families_;
  std::unordered_set<std::string_view> series_;
};

}  // namespace

void require(bool holds, std::string_view promise, std::string_view evidence) {
  if (!holds) throw std::logic_error("broken: " + std::string(promise) + "\n" + printable(evidence, 2000));
}

void check_plain_text(std::string_view text) {
  require(is_utf8(text), "text is UTF-8", text);
  unsigned char before = 0;
  for (const unsigned char c : text) {
    const bool is_control = (c < 0x20 && c != '\n') || c == 0x7f || (before == 0xc2 && c < 0xa0);
    if (is_control) require(false, "text has no control character", text);
    before = c;
  }
}

void check_exposition(std::string_view text) {
  check_plain_text(text);
  require(text.ends_with('\n'), "an exposition ends its last line");
  ExpositionReader reader;
  for (const std::string_view line : split_lines(text)) reader.read(line);
}

void check_metrics(const Snapshot& snapshot) {
  check_exposition(exposition(snapshot, true));
}

void check_status(const Snapshot& snapshot) {
  check_plain_text(render_status(shown_status(snapshot, {}), {.unicode = true}, true));
}

void check_events(const std::vector<Event>& events) {
  const auto shown = shown_events(events);
  check_plain_text(render_event_table(shown, {}));
  for (const auto& event : shown) check_plain_text(render_event(event, {}));
}

}  // namespace npud::fuzz
