#include <algorithm>

#include "collectors/rebellions/fields.h"
#include "collectors/rebellions/listing.h"
#include "core/base/quantity.h"
#include "core/base/text.h"
#include "core/host/pci.h"

namespace npud::rebellions {
namespace {

using Cells = std::vector<std::string_view>;

constexpr size_t kMostColumns = 64;

Cells split_cells(std::string_view line) {
  line = trim(line);
  if (line.size() < 2 || !line.starts_with('|') || !line.ends_with('|')) return {};
  return split(line.substr(1, line.size() - 2), '|');
}

class Header {
 public:
  Header() = default;
  explicit Header(const Cells& cells) {
    for (const std::string_view cell : cells) titles_.push_back(lower_case(trim(cell)));
  }

  size_t size() const { return titles_.size(); }
  // size() if there is no such column. "memory" also finds "Memory(used/total)".
  size_t column(std::string_view title) const {
    const auto found = std::ranges::find_if(titles_, [&](std::string_view candidate) {
      return trim(candidate.substr(0, candidate.find('('))) == title;
    });
    return static_cast<size_t>(found - titles_.begin());
  }
  bool has(std::string_view title) const { return column(title) < size(); }
  std::string_view cell(const Cells& row, std::string_view title) const {
    return has(title) ? trim(row.at(column(title))) : std::string_view();
  }

 private:
  std::vector<std::string> titles_;
};

// A process may have bars in its name.
void rejoin_process_name(const Header& header, Cells& row) {
  if (row.size() <= header.size() || !header.has("process")) return;
  const auto first = row.begin() + static_cast<ptrdiff_t>(header.column("process"));
  const auto last = first + static_cast<ptrdiff_t>(row.size() - header.size());
  *first = std::string_view(first->begin(), last->end());
  row.erase(first + 1, last + 1);
}

ListedDevice device_from_row(const Header& header, const Cells& row, const Listing& listing) {
  ListedDevice device{.name = parse_word(header.cell(row, "device")),
                      .npu = parse_integer(header.cell(row, "npu")),
                      .card = "row " + std::to_string(listing.devices.size()),
                      .pstate = parse_pstate(header.cell(row, "perf")),
                      .identity = {.model = parse_word(header.cell(row, "name")),
                                   .bus_id = normalize_pci_address(header.cell(row, "pci bus id"))}};
  // Only the first die of a card has its name.
  if (header.has("name") && header.cell(row, "name").empty() && !listing.devices.empty()) {
    device.card = listing.devices.back().card;
    device.identity.model = listing.devices.back().identity.model;
  }
  Measurements& values = device.values;
  values.utilization_ratio = parse_percent(header.cell(row, "util"));
  values.power_watts = parse_quantity(header.cell(row, "power"), Quantity::kWatts);
  set_figure(values.temperature_celsius, "npu", parse_quantity(header.cell(row, "temp"), Quantity::kCelsius));
  // "N/A" has a slash of its own.
  const std::string_view memory = header.cell(row, "memory");
  const size_t slash = memory.find('/', memory.starts_with("N/A") ? 3 : 0);
  if (slash != std::string_view::npos) {
    values.memory_used_bytes = parse_quantity(memory.substr(0, slash), Quantity::kBytes);
    values.memory_total_bytes = parse_quantity(memory.substr(slash + 1), Quantity::kBytes);
  }
  return device;
}

Context context_from_row(const Header& header, const Cells& row) {
  return {.pid = parse_pid(header.cell(row, "pid")),
          .id = parse_integer(header.cell(row, "ctx")),
          .npu = parse_integer(header.cell(row, "npu")),
          .command = parse_word(header.cell(row, "process")),
          .memory_bytes = parse_quantity(header.cell(row, "memalloc"), Quantity::kBytes)};
}

}  // namespace

std::optional<Listing> parse_table(std::string_view text) {
  Listing listing;
  Header header;
  bool follows_header = false;
  for (const std::string_view line : split_lines(text)) {
    if (const std::string_view edge = trim(line); edge.starts_with('+') || edge.starts_with('|')) {
      const bool is_under_header = std::exchange(follows_header, false);
      listing.cut_off = !edge.starts_with('+') || !edge.ends_with('+') || is_under_header;
    }
    Cells row = split_cells(line);
    if (row.empty() || row.size() > kMostColumns) continue;
    if (row.size() == 1) {
      if (const auto version = after(row.front(), "KMD ver:")) listing.driver_version = parse_word(*version);
      continue;
    }
    if (trim(row.front()) == "NPU" || (header.size() == 0 && Header(row).has("device"))) {
      header = Header(row);
      follows_header = true;
      continue;
    }
    rejoin_process_name(header, row);
    if (row.size() != header.size()) continue;
    if (header.has("pid")) {
      listing.add(context_from_row(header, row));
    } else if (header.has("device")) {
      listing.add(device_from_row(header, row, listing));
    }
  }
  if (listing.devices.empty()) return std::nullopt;
  listing.lacks_context_table = !header.has("pid");
  listing.cut_off |= listing.lacks_context_table && contains(text, "Context Info");
  return listing;
}

}  // namespace npud::rebellions
