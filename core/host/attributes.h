#pragma once

#include <optional>
#include <string>
#include <vector>

#include "core/host/host.h"
#include "core/model/device.h"

// Optional one-value files, as sysfs has them: a file that is missing, unreadable or garbled gives
// nothing. Use Host directly where the user needs to hear why.
namespace npud {

// Trimmed; empty if unknown.
std::string read_text(Host& host, const std::string& path);
std::optional<int64_t> read_integer(Host& host, const std::string& path, int base = 10);
// A number that cannot be negative, divided by `per_unit`: 1000 for milliseconds.
Figure read_figure(Host& host, const std::string& path, double per_unit = 1);
// Millidegrees; drivers' marks for "no reading" give nothing.
Figure read_celsius(Host& host, const std::string& path);

// The last part of a link's target; empty if there is no such link.
std::string link_name(Host& host, const std::string& path);
bool exists(Host& host, const std::string& path);
// Empty if the folder cannot be listed.
std::vector<std::string> entries(Host& host, const std::string& path);
// For the folder that says which devices exist. A missing folder is empty; any other error is
// stored in `failure`, so that the devices are not taken for lost.
std::vector<std::string> entries(Host& host, const std::string& path, MaybeError& failure);

}  // namespace npud
