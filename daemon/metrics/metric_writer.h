#pragma once

#include <algorithm>
#include <initializer_list>
#include <span>
#include <stdexcept>

#include "core/model/device.h"
#include "daemon/metrics/catalogue.h"

namespace npud {

// A name from the catalogue. An unknown name or a wrong number of labels does not compile.
template <size_t LabelCount>
struct MetricName {
  consteval MetricName(const char* name) {
    while (kCatalogue.at(index).name != name) ++index;
    const std::string_view labels = kCatalogue.at(index).labels;
    if ((labels.empty() ? 0 : std::ranges::count(labels, ' ') + 1) != LabelCount) {
      throw std::logic_error("the catalogue lists other labels");
    }
  }

  size_t index = 0;
};

// Series, kept valid whatever their source. prometheus-cpp checks nothing, and Prometheus refuses a
// whole scrape for one bad label.
//
// Each scrape adds all its series anew. A family that gets the same ones as last time keeps its text.
class MetricWriter {
 public:
  MetricWriter();
  MetricWriter(const MetricWriter&) = delete;
  MetricWriter& operator=(const MetricWriter&) = delete;
  ~MetricWriter();

  // Begins a scrape.
  void clear();

  // Label values follow the catalogue's order. An unknown value adds nothing.
  template <typename... Labels>
  void add(MetricName<sizeof...(Labels)> name, Figure value, const Labels&... labels) {
    if (value) add_series(name.index, *value, {std::string_view(labels)...});
  }

  // `counts` has one entry for each bound and one more, and is not cumulative.
  void add_histogram(MetricName<2> name, std::span<const double> bounds, std::span<const uint64_t> counts,
                     double sum, std::string_view first_label, std::string_view second_label);

  // One series for each entry, with its key as the label after `device`.
  void add_each(MetricName<2> name, const Figures& figures, std::string_view device);

  std::string text();

 private:
  class Family;

  // False if the series was refused.
  bool add_series(size_t index, double value, std::initializer_list<std::string_view> label_values);

  std::vector<Family> families_;
};

}  // namespace npud
