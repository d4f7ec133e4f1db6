#pragma once

#include "config/config.h"
#include "engine/api/replies.h"
#include "engine/api/viewer.h"

// The engine's knowledge as replies, without what the viewer may not see.
namespace npud {

struct CollectorStatus;
struct Snapshot;

// A program that has looked by itself may see all that it could read.
inline constexpr Viewer kOwnView{.is_operator = true};

Status shown_status(const Snapshot& snapshot, const Config& config, const Viewer& viewer = kOwnView);
CollectorState shown_collector(const CollectorStatus& collector, const Config& config);
std::vector<ShownEvent> shown_events(const std::vector<Event>& events, const Viewer& viewer = kOwnView);
std::vector<ShownArtifact> shown_artifacts(const std::vector<Artifact>& artifacts,
                                           const Viewer& viewer = kOwnView);

// An empty spec for what this build does not know.
const CollectorSpec& spec_named(const std::string& name);
// The name under which the text speaks of that collector's tool; empty if it does not.
std::string tool_named_in(const std::string& text, const CollectorSpec& spec, const Config& config);

}  // namespace npud
