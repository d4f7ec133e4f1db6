#pragma once

#include <string>

namespace npud {

// Puts "REMOVED" in the place of what looks like a password, a token or a private key.
std::string without_secrets(std::string_view text);
// Where the first of those begins, with its label; the text's size if there is none.
size_t start_of_first_secret(std::string_view text);

}  // namespace npud
