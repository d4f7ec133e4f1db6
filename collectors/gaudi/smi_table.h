#pragma once

#include "collectors/gaudi/smi_card.h"

namespace npud::gaudi {

struct SmiTable {
  std::vector<SmiCard> cards;
  std::vector<ProcessUse> unattributed;  // Listed under an index that no card has.
  bool cut_off = false;  // It ends before the rule under the processes, and holds only what came whole.
};

// What `hl-smi` prints with no arguments, in the old or the new layout.
SmiTable parse_table(std::string_view text);

}  // namespace npud::gaudi
