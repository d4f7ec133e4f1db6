#pragma once

#include "collectors/gaudi/smi_card.h"

namespace npud::gaudi {

// The reply to `hl-smi -Q <asked> -f csv`, with or without units. Columns are mapped by the header;
// without one, a row must have exactly the asked columns. Lines that are not rows are skipped, and so is
// a last one that lacks its newline.
std::vector<SmiCard> parse_csv(std::string_view text, std::string_view asked = {});

}  // namespace npud::gaudi
