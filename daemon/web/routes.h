#pragma once

#include "daemon/http/message.h"
#include "daemon/web/channel.h"

namespace npud {

// Asks npud. `on_answer` makes the response; without an answer, the client is told why not.
using AskDaemon = std::function<void(Message question, std::function<Response(std::string)> on_answer)>;

// The TCP port: read-only, and free of log text, paths and environment.
void serve_web(const Request& request, const Reply& reply, const AskDaemon& ask);

}  // namespace npud
