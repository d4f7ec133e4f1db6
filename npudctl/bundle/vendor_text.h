#pragma once

#include <optional>
#include <string>
#include <string_view>

namespace npud {

// Stands for text that was left out.
inline constexpr std::string_view kOmission = "[...]";

enum class LineSource {
  kFile,     // Without the wrapping that LineCleaner takes off.
  kKernel,   // Written by the kernel itself.
  kMessage,  // An event's, which may have lost what stood before it on its line.
};

// The part of a line that a vendor's runtime, driver or tool wrote, from where that begins. It ends in
// kOmission if more follows that may be a user's. Nothing for a line that no vendor's Wording fits.
std::optional<std::string> vendor_text(std::string_view line, LineSource source);

// Whether it is, as a whole, the name of a file or a field that a vendor makes up.
bool is_vendors_name(std::string_view name);

}  // namespace npud
