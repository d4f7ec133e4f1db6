#include "daemon/metrics/catalogue.h"

#include <fmt/core.h>

#include "core/base/text.h"

namespace npud {

static_assert(std::ranges::all_of(kCatalogue,
                                  [](const MetricSpec& metric) {
                                    return std::ranges::count(kCatalogue, metric.name, &MetricSpec::name) ==
                                           1;
                                  }),
              "two metrics have one name");

std::string catalogue_markdown() {
  constexpr auto kKindNames = std::to_array<std::string_view>({"gauge", "counter", "histogram"});
  std::string table = "| Metric | Type | Labels | Meaning |\n|---|---|---|---|\n";
  for (const MetricSpec& metric : kCatalogue) {
    std::vector<std::string> labels;
    for (const std::string_view label : split_words(metric.labels))
      labels.push_back(fmt::format("`{}`", label));
    table += fmt::format("| `{}` | {} | {} | {} |\n", metric.name,
                         kKindNames.at(static_cast<size_t>(metric.kind)), join(labels, " "), metric.help);
  }
  return table;
}

}  // namespace npud
