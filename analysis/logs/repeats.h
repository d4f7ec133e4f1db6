#pragma once

#include "analysis/logs/event_record.h"

// When two occurrences are shown as one event.
namespace npud {

// Equal for occurrences that say the same of the same device and process.
std::string likeness_of(const EventRecord& record);

// Adds `repeat` to the count and times of `shown`, which gets `new_id` as its latest.
void fold(EventRecord& repeat, EventRecord& shown, int64_t new_id);
// Undoes that, for a repeat whose further lines show it to be something else.
void unfold(const EventRecord& repeat, EventRecord& shown);

}  // namespace npud
