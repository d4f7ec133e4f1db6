#pragma once

#include <optional>
#include <set>
#include <string>
#include <string_view>
#include <vector>

#include "core/model/device.h"

// The tables of `npu-smi info`, in the units that it prints.
namespace npud::ascend {

// Both are empty where the total is 0, which is how the tool prints "none" and "no answer".
struct Usage {
  Figure used;
  Figure total;
};

// A chip's two rows. The tool can leave out either, and with it the card's or the chip's id.
struct Chip {
  std::optional<int> card;         // A label, not an index.
  std::optional<int> chip;         // The position on the card.
  std::optional<int> logical_id;   // What applications and logs use.
  std::optional<int> physical_id;  // The N of /dev/davinciN.
  std::string name;
  std::string health;
  std::string bus_id;  // As sysfs spells it. Empty for a SoC.
  Figure watts;        // On a 310, the rated power.
  Figure celsius;
  Figure load_percent;
  Usage hugepages;
  Usage ddr_mib;
  Usage hbm_mib;
};

struct ProcessRow {
  std::optional<int> card;
  std::optional<int> chip;
  int pid = 0;
  std::string name;
  Figure memory_mib;
};

struct InfoTable {
  std::string driver_version;
  bool has_hbm = false;  // Then HBM is the device memory, and DDR is secondary.
  std::vector<Chip> chips;
  bool lists_processes = false;
  std::vector<ProcessRow> processes;
  std::set<int> cards_in_process_table;  // With a row, or said to have no process.
  bool has_chip_ids = true;              // The 950's has none, and its queries take no -c.
  // It ends where no whole answer does, and holds only what came whole. One that ends after a card,
  // with no process table, can be cut off too: the text alone cannot tell.
  bool cut_off = false;
};

InfoTable parse_info_table(std::string_view text);

// A card's, chip's or process's number.
std::optional<int> parse_id(std::string_view text);

}  // namespace npud::ascend
