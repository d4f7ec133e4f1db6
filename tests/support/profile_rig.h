#pragma once

#include "analysis/profiles/text_profiler.h"
#include "tests/support/seeds.h"

namespace npud::testing {

// What one vendor's reader makes of a text; empty if it finds nothing.
inline Profile profile_of(const CollectorSpec& spec, std::string_view text) {
  offer_seed("profiles", text);
  const Registry registry{spec};
  TextProfiler profiler(registry);
  profiler.add(text);
  auto found = profiler.finish();
  return found.empty() ? Profile() : std::move(found.front().profile);
}

}  // namespace npud::testing
