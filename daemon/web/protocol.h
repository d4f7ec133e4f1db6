#pragma once

#include <array>
#include <string>
#include <string_view>

#include "config/web_config.h"

namespace npud {

// The web process is npud started as `npud --web-process VERSION LOG_LEVEL`, with its Channel here.
inline constexpr std::string_view kWebProcessFlag = "--web-process";
inline constexpr int kChannelDescriptor = 3;

// Of npud_dropped_total.
inline constexpr auto kWebDropReasons = std::to_array<std::string_view>(
    {"http_connections", "http_passwords", "http_replies", "http_request", "http_timeout"});

std::string encode_web_config(const WebConfig& config);
WebConfig decode_web_config(const std::string& bytes);

}  // namespace npud
