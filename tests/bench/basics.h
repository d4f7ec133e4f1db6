#pragma once

#include <fmt/core.h>

#include <string>
#include <vector>

#include "core/base/text.h"
#include "core/base/time.h"
#include "tests/common/files.h"
#include "tests/common/loopback.h"

namespace npud::bench {

using testing::append_file;
using testing::free_port;
using testing::loopback;
using testing::read_file;
using testing::write_file;

// A wrong value or a broken setup ends the part: its figures would mean nothing.
void require(bool condition, const std::string& complaint);
void require_equal(double actual, double expected, const std::string& what);

// The number after the first `name` in the text.
double field(const std::string& text, const std::string& name);
double median(std::vector<double> values);

}  // namespace npud::bench
