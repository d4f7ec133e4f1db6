#pragma once

#include "npudctl/profile/run_outcome.h"

namespace npud {

// What a text holds of the JSON that `profile --json`, `debug` and the daemon write.
struct SavedDocument {
  enum class Likeness {
    kNone,
    kPossible,  // It has "layers", or breaks off. So may a program's own JSON at the start of its log.
    kOurs,
  };

  Likeness likeness = Likeness::kNone;
  Result<ProfileReport> profile = Error{};
  RunOutcome outcome;  // Of a debug run's report.
};

// Takes pieces only for as long as the text is JSON. An empty one is its end.
SavedDocument read_saved_document(const std::function<std::string_view()>& next_piece);

}  // namespace npud
