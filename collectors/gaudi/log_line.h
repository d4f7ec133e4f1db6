#pragma once

#include "core/model/log_rules.h"

// The shape of a line from Intel's logger: "[12:00:00.000001][SYN_API  ][error][tid:1F] text".
namespace npud::gaudi {

struct LogHeader {
  std::string_view stamp;  // With or without a date.
  std::string_view component;
  LogLevel level = LogLevel::kTrace;
  std::string_view rest;  // The optional fields, then the message.
};

// Anywhere in the line. This is the path of every line of every log, so it allocates nothing.
bool find_header(std::string_view text, LogHeader& header);

// "1F" for "[tid:"; empty if the field is absent.
std::string_view field_of(std::string_view text, std::string_view opening);
// "HH:MM:SS.uuuuuu".
std::string_view time_of_day(const LogHeader& header);
double clock_seconds(const LogHeader& header);

}  // namespace npud::gaudi
