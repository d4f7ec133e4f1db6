#include "collectors/rockchip/open_tables.h"

#include <algorithm>
#include <cmath>

namespace npud::rockchip {
namespace {

constexpr size_t kMostOpenTables = 16;
constexpr double kHalfMicrosecond = 0.5e-6;

// As 942 is of 94227.
bool is_start_of(double total_seconds, double rows_seconds) {
  const auto digits = [](double seconds) {
    return std::to_string(std::llround(std::min(seconds, 1e9) * 1e6));
  };
  return rows_seconds > 2 * total_seconds && digits(rows_seconds).starts_with(digits(total_seconds));
}

}  // namespace

OpenTables::Table& OpenTables::table_for(int64_t id) {
  const auto continued = std::find_if(tables_.rbegin(), tables_.rend(),
                                      [id](const Table& table) { return table.last_id == id - 1; });
  const bool skips_rows = !after_header_ && !tables_.empty() && tables_.back().last_id < id;
  if (continued != tables_.rend()) {
    std::rotate(continued.base() - 1, continued.base(), tables_.end());
  } else if (!skips_rows) {
    if (tables_.size() == kMostOpenTables) tables_.erase(tables_.begin());
    tables_.emplace_back();
  }
  after_header_ = false;
  return tables_.back();
}

void OpenTables::add(Layer layer) {
  if (layer.id == 0 && layer.seconds == 0.0) return;  // The converter's first row.
  while (tables_.size() > 1 && layers_held() >= Run::kMostLayers) tables_.erase(tables_.begin());
  Table& table = table_for(layer.id);
  table.last_id = layer.id;
  table.seconds += layer.seconds.value_or(0);
  table.ends_in_output = layer.op == "OutputOperator";
  if (table.run.layers.size() < Run::kMostLayers) {
    table.run.layers.push_back(std::move(layer));
  } else {
    ++table.run.dropped_layers;
  }
}

Run OpenTables::close(double seconds, bool may_be_cut) {
  // Rows add up to their total, unless some were left out or went to another thread's table.
  const auto fit = [seconds](const Table& table) {
    return std::tuple(table.seconds > 0, std::abs(table.seconds - seconds) < kHalfMicrosecond,
                      table.ends_in_output);
  };
  const auto best = std::ranges::max_element(tables_.rbegin(), tables_.rend(), {}, fit);
  Run run;
  double rows_seconds = 0;
  if (best != tables_.rend() && best->seconds > 0) {
    run = std::move(best->run);
    rows_seconds = best->seconds;
    tables_.erase(best.base() - 1);
  }
  run.complete =
      may_be_cut ? std::abs(rows_seconds - seconds) < kHalfMicrosecond : !is_start_of(seconds, rows_seconds);
  if (run.complete) run.seconds = seconds;
  after_header_ = false;
  return run;
}

std::vector<Run> OpenTables::take_excerpts() {
  std::vector<Run> runs;
  for (Table& table : tables_) {
    table.run.complete = false;
    if (table.seconds > 0) runs.push_back(std::move(table.run));
  }
  tables_.clear();
  return runs;
}

size_t OpenTables::layers_held() const {
  size_t count = 0;
  for (const Table& table : tables_) count += table.run.layers.size();
  return count;
}

}  // namespace npud::rockchip
