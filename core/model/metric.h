#pragma once

#include <initializer_list>
#include <map>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

namespace npud {

// A value in base units. Unknown is empty, never 0.
using Figure = std::optional<double>;
// Values of one kind, keyed by the label that tells them apart, or by series_key() of several.
using Figures = std::map<std::string, double>;

// Adds the figure only if it is known.
inline void set_figure(Figures& figures, const std::string& label, Figure value) {
  if (value) figures[label] = *value;
}

// "roce0/network/crc", from label values in the order of the metric's row. A '/' in one becomes '_'.
std::string series_key(std::initializer_list<std::string_view> labels);
// Exactly `count` label values, whatever the key holds.
std::vector<std::string_view> labels_of_key(std::string_view key, size_t count);

enum class MetricKind { kGauge, kCounter, kHistogram };

struct MetricSpec {
  std::string_view name;
  MetricKind kind = MetricKind::kGauge;
  std::string_view labels;  // Separated by one blank.
  std::string_view help;

  constexpr size_t label_count() const {
    size_t count = labels.empty() ? 0 : 1;
    for (const char c : labels) count += c == ' ' ? 1 : 0;
    return count;
  }
};

// The status page's allow-list: whoever can reach the web port may see what is shown.
enum class Page { kHidden, kShown };

// A member with its JSON key, for code that treats all members alike.
template <typename Owner, typename Value>
struct Field {
  std::string_view key;
  Value Owner::* member = nullptr;
  Page page = Page::kHidden;
};

}  // namespace npud
