#pragma once

#include "npudctl/bundle/contents.h"

namespace npud {

// Cuts every member down to what npud recognises, and writes the text of logs.txt. Only that has
// anything else, and only with `contents.with_context`.
void keep_what_is_recognised(BundleContents& contents);

}  // namespace npud
