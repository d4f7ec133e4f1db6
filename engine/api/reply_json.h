#pragma once

#include <nlohmann/json_fwd.hpp>

#include "engine/api/replies.h"

// The documents of the control socket and of `--json`. An unknown value has no key.
namespace npud {

// These two exist for the types that the end of reply_json.cpp names.
template <typename Reply>
nlohmann::json json_of(Reply reply);
template <typename Reply>
Result<Reply> parse_reply(const nlohmann::json& document);

// Indented, with a final newline. Bytes that are not UTF-8 are replaced rather than refused.
std::string json_text(const nlohmann::json& document);

}  // namespace npud
