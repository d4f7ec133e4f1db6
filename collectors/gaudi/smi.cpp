#include "collectors/gaudi/smi.h"

#include <algorithm>

#include "collectors/gaudi/smi_csv.h"
#include "collectors/gaudi/smi_table.h"
#include "core/host/cut_off.h"

namespace npud::gaudi {
namespace {

constexpr const char* kMainFields =
    "index,module_id,bus_id,name,uuid,serial,driver_version,utilization.aip,memory.used,memory.total,"
    "temperature.aip,power.draw";
// A release that lacks one field may refuse the whole call, so these go by the age of their fields.
constexpr const char* kEccFields =
    "index,bus_id,ecc.errors.corrected.volatile.total,ecc.errors.uncorrected.volatile.total";
constexpr const char* kClockFields = "index,bus_id,clocks.current.soc,clocks.max.soc,power.max";

constexpr size_t kMostCards = 256;
constexpr const char* kNoTimeLeft = "hl-smi's earlier calls used up its share of the timeout";

void fill_cards(std::vector<SmiCard>& cards, const std::vector<SmiCard>& more) {
  for (SmiCard& card : cards) {
    const auto other = std::ranges::find_if(more, [&](const SmiCard& any) { return same_card(card, any); });
    if (other == more.end()) continue;
    if (!card.index) card.index = other->index;
    card.identity.fill_from(other->identity);
    card.values.fill_from(other->values);
    if (other->uncorrectable_events) card.uncorrectable_events = other->uncorrectable_events;
    card.processes.insert(card.processes.end(), other->processes.begin(), other->processes.end());
  }
}

// A row with no index takes its position, or the next number that is free.
void number_cards(std::vector<SmiCard>& cards) {
  for (size_t row = 0; row < cards.size(); ++row) {
    if (cards[row].index) continue;
    int index = static_cast<int>(row);
    while (std::ranges::any_of(cards, [&](const SmiCard& any) { return any.index == index; })) ++index;
    cards[row].index = index;
  }
}

void keep_distinct(std::vector<SmiCard> cards, SmiReading& reading) {
  for (SmiCard& card : cards) {
    if (reading.cards.size() == kMostCards) {
      ++reading.cards_over_limit;
    } else if (std::ranges::none_of(reading.cards,
                                    [&](const SmiCard& any) { return same_card(card, any); })) {
      reading.cards.push_back(std::move(card));
    }
  }
}

}  // namespace

MaybeError Smi::query_csv(const PollContext& context, const std::string& fields, Duration limit,
                          std::vector<SmiCard>& cards, SmiReading& reading) {
  return tool_.query(
      context, {"-Q", fields, "-f", "csv"},
      [&](std::string_view text) {
        cards = parse_csv(text, fields);
        reading.cut_off |= !cards.empty() && ends_inside_a_line(text);
        return !cards.empty();
      },
      limit);
}

SmiReading Smi::read(const PollContext& context, bool wants_clocks) {
  const Duration reserve = context.host.time_left() * 3 / 10;
  const auto limit = [&] { return std::max(context.host.time_left() - reserve, Duration::zero()) * 9 / 10; };
  const Duration too_short = limit() / 8;
  const auto has_time = [&] { return limit() > too_short; };

  SmiReading reading{
      .installed = tool_.is_installed(context), .table_problem = kNoTimeLeft, .ecc_problem = kNoTimeLeft};
  std::vector<SmiCard> rows;
  reading.error = query_csv(context, kMainFields, limit(), rows, reading);
  // Other arguments would hang just the same.
  if (!reading.installed || (reading.error && reading.error->kind == ErrorKind::kTimeout)) return reading;

  SmiTable table;
  if (has_time()) {
    const MaybeError error = tool_.query(
        context, {},
        [&](std::string_view text) {
          table = parse_table(text);
          return !table.cards.empty();
        },
        limit());
    reading.table_problem = error ? error->message : "";
    reading.lists_every_card = !error && !table.cut_off;
    if (!error && table.cut_off) {
      reading.cut_off = true;
      reading.table_problem = cut_off_error("hl-smi").message;
    }
  }
  reading.unattributed = std::move(table.unattributed);
  if (reading.error) {
    if (table.cards.empty()) return reading;
    reading.ecc_problem = std::exchange(reading.error, std::nullopt)->message;
    keep_distinct(std::move(table.cards), reading);
    number_cards(reading.cards);
    return reading;
  }
  keep_distinct(std::move(rows), reading);
  fill_cards(reading.cards, table.cards);
  if (table.cards.size() > reading.cards.size() + reading.cards_over_limit) {
    reading.cut_off = true;
    keep_distinct(std::move(table.cards), reading);
  }
  number_cards(reading.cards);

  reading.ecc_is_late = !has_time();
  if (std::vector<SmiCard> more; !reading.ecc_is_late) {
    const MaybeError error = query_csv(context, kEccFields, limit(), more, reading);
    reading.cut_off |= !error && more.size() < reading.cards.size();
    reading.ecc_is_late = error && error->kind == ErrorKind::kTimeout;
    reading.ecc_problem = error ? error->message : "";
    fill_cards(reading.cards, more);
  }
  if (std::vector<SmiCard> more;
      wants_clocks && has_time() && !query_csv(context, kClockFields, limit(), more, reading)) {
    fill_cards(reading.cards, more);
  }
  return reading;
}

}  // namespace npud::gaudi
