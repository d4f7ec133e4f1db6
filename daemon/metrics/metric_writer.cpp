#include "daemon/metrics/metric_writer.h"

#include <prometheus/metric_family.h>
#include <prometheus/text_serializer.h>

#include <bit>
#include <cmath>
#include <sstream>
#include <unordered_set>

#include "core/base/text.h"

namespace npud {
namespace {

constexpr size_t kLabelLimitBytes = 200;
// Cleaning never shortens text, so what lies past this cannot show.
constexpr size_t kRawLabelLimitBytes = 255;

// A family's series as they were given, in a form that is quick to fill and to compare.
class Draft {
 public:
  void clear() {
    labels_.clear();
    numbers_.clear();
  }

  void add_label(std::string_view value) {
    value = value.substr(0, kRawLabelLimitBytes);
    labels_ += static_cast<char>(value.size());
    labels_ += value;
  }
  void add_number(double value) { numbers_.push_back(std::bit_cast<uint64_t>(value)); }

  bool has_labels_of(const Draft& other) const { return labels_ == other.labels_; }
  bool operator==(const Draft&) const = default;

  // Gives labels and numbers back in the order of their adding.
  class Reader {
   public:
    explicit Reader(const Draft& draft) : labels_(draft.labels_), numbers_(draft.numbers_) {}

    size_t numbers_left() const { return numbers_.size(); }
    std::string_view label() {
      const std::string_view value = labels_.substr(1, static_cast<unsigned char>(labels_.front()));
      labels_.remove_prefix(1 + value.size());
      return value;
    }
    double number() { return std::bit_cast<double>(std::exchange(numbers_, numbers_.subspan(1)).front()); }

   private:
    std::string_view labels_;
    std::span<const uint64_t> numbers_;
  };

 private:
  std::string labels_;             // Each after one byte that holds its length.
  std::vector<uint64_t> numbers_;  // As bits, since 0 and -0 print differently.
};

void read_buckets(Draft::Reader& reader, prometheus::ClientMetric::Histogram& histogram) {
  do {
    const double bound = reader.number();
    histogram.sample_count += static_cast<uint64_t>(reader.number());
    histogram.bucket.push_back({histogram.sample_count, bound});
  } while (histogram.bucket.back().upper_bound != HUGE_VAL);
}

// Cleaning can make two different labels equal. Returns whether anything changed.
bool clean_labels(std::vector<prometheus::ClientMetric>& all) {
  bool changed = false;
  std::unordered_set<std::string> keys;
  std::vector<prometheus::ClientMetric> kept;
  kept.reserve(all.size());
  for (prometheus::ClientMetric& series : all) {
    std::string key;
    for (auto& label : series.label) {
      const std::string raw = std::exchange(label.value, printable(label.value, kLabelLimitBytes));
      changed |= raw != label.value;
      key.append(label.value).append("\n");
    }
    if (keys.insert(std::move(key)).second) kept.push_back(std::move(series));
  }
  changed |= kept.size() != all.size();
  all = std::move(kept);
  return changed;
}

}  // namespace

class MetricWriter::Family {
 public:
  explicit Family(const MetricSpec& spec) : spec_(spec), label_names_(split_words(spec.labels)) {}

  Draft& draft() { return draft_; }

  const std::string& text(std::ostringstream& scratch) {
    if (draft_ == written_) return text_;
    std::vector<prometheus::MetricFamily> model;
    auto& series = model.emplace_back(to_model()).metric;
    const bool known_clean = labels_were_clean_ && !label_names_.empty() && draft_.has_labels_of(written_);
    const bool clean = known_clean || !clean_labels(series);
    scratch.str("");
    if (!series.empty()) prometheus::TextSerializer().Serialize(scratch, model);
    text_ = scratch.view();
    written_ = draft_;
    labels_were_clean_ = clean;
    return text_;
  }

 private:
  prometheus::MetricFamily to_model() const {
    using enum prometheus::MetricType;
    const auto type = std::array{Gauge, Counter, Histogram}.at(static_cast<size_t>(spec_.kind));
    prometheus::MetricFamily family{std::string(spec_.name), std::string(spec_.help), type};
    Draft::Reader reader(draft_);
    if (type != Histogram) family.metric.reserve(reader.numbers_left());
    while (reader.numbers_left() > 0) {
      prometheus::ClientMetric& series = family.metric.emplace_back();
      series.label.reserve(label_names_.size());
      for (const std::string_view name : label_names_)
        series.label.push_back({std::string(name), std::string(reader.label())});
      series.gauge.value = series.counter.value = series.histogram.sample_sum = reader.number();
      if (type == Histogram) read_buckets(reader, series.histogram);
    }
    return family;
  }

  const MetricSpec& spec_;
  std::vector<std::string_view> label_names_;
  Draft draft_;
  Draft written_;  // What `text_` was made from.
  bool labels_were_clean_ = false;
  std::string text_;
};

MetricWriter::MetricWriter() {
  families_.reserve(kCatalogue.size());
  for (const MetricSpec& spec : kCatalogue) families_.emplace_back(spec);
}

MetricWriter::~MetricWriter() = default;

void MetricWriter::clear() {
  for (Family& family : families_) family.draft().clear();
}

void MetricWriter::add_each(MetricName<2> name, const Figures& figures, std::string_view device) {
  for (const auto& [label, value] : figures) add_series(name.index, value, {device, label});
}

void MetricWriter::add_histogram(MetricName<2> name, std::span<const double> bounds,
                                 std::span<const uint64_t> counts, double sum, std::string_view first_label,
                                 std::string_view second_label) {
  if (!add_series(name.index, sum, {first_label, second_label})) return;
  Draft& draft = families_[name.index].draft();
  for (size_t i = 0; i <= bounds.size(); ++i) {
    draft.add_number(i < bounds.size() ? bounds[i] : HUGE_VAL);
    draft.add_number(static_cast<double>(counts[i]));
  }
}

bool MetricWriter::add_series(size_t index, double value,
                              std::initializer_list<std::string_view> label_values) {
  if (!std::isfinite(value)) return false;
  Draft& draft = families_[index].draft();
  for (const std::string_view label : label_values) draft.add_label(label);
  draft.add_number(value);
  return true;
}

std::string MetricWriter::text() {
  std::ostringstream scratch;
  size_t size = 0;
  for (Family& family : families_) size += family.text(scratch).size();
  std::string whole;
  whole.reserve(size);
  for (Family& family : families_) whole += family.text(scratch);
  return whole;
}

}  // namespace npud
