#pragma once

#include <nlohmann/json_fwd.hpp>

#include "engine/recording/recording.h"
#include "npudctl/bundle/word_filter.h"

namespace npud {

// Keeps the drivers' files and the tools' tables, which `filter` learns. Of jobs' settings, tools'
// other output and any other file, only known words stay.
void keep_known_input(Recording& recording, WordFilter& filter);

// What the collectors make of a recording, without the sentences, which may name people.
nlohmann::json hardware_in(Recording recording);

}  // namespace npud
