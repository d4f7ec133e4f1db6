#pragma once

#include <chrono>
#include <optional>
#include <string>
#include <string_view>

namespace npud {

// Intervals, deadlines and ages use the monotonic clock, so a step of the wall clock changes none.
using Clock = std::chrono::steady_clock;
using TimePoint = Clock::time_point;
using Duration = Clock::duration;

inline double to_seconds(Duration duration) {
  return std::chrono::duration<double>(duration).count();
}

double unix_seconds_now() noexcept;

// "500ms", "1.5s", "2m", "1h30m", "7d". A number needs its unit.
std::optional<Duration> parse_duration(std::string_view text);

// The shortest spelling that parse_duration reads back, to the millisecond.
std::string format_duration(Duration duration);

// For people: "272 us", "3.39 ms", "1.52 s".
std::string format_seconds(double seconds);

}  // namespace npud
