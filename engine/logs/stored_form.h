#pragma once

#include <nlohmann/json_fwd.hpp>

#include "analysis/logs/log_stream.h"
#include "engine/logs/event_store.h"

// The JSON that the state database holds. Keys are only ever added, and a missing key has a default,
// so that every release reads what an earlier one wrote.
namespace npud {

std::string encode_event(const EventRecord& record);
std::optional<EventRecord> decode_event(const std::string& text);

std::string encode_holds(const std::vector<HealthHold>& holds, const std::string& boot_id);
// Nothing holds across a reboot.
std::vector<HealthHold> decode_holds(const std::string& text, const std::string& boot_id);

// A position as its source wrote it, with the stream's own state added.
std::string encode_position(nlohmann::json position, const LogStream& stream);
// Restores the stream's state, and returns the source's part.
nlohmann::json decode_position(const std::string& text, LogStream& stream);

std::string encode_object(const nlohmann::json& document);
// An empty object for anything else.
nlohmann::json decode_object(const std::string& text);

// These take a damaged value for a missing one. A count is never negative, and has room to grow.
std::string text_in(const nlohmann::json& stored, const std::string& key);
bool flag_in(const nlohmann::json& stored, const std::string& key);
std::optional<int64_t> count_in(const nlohmann::json& stored, const std::string& key);

}  // namespace npud
