#pragma once

#include <nlohmann/json_fwd.hpp>

#include "analysis/profiles/profile.h"
#include "core/model/collector_spec.h"

namespace npud {

// The document behind `npudctl profile --json`, from which every other form is made. It is about one
// of the profile's models; 0 is the one that ran last. An unknown value has no key.
nlohmann::json profile_json(const Profile& profile, const CollectorSpec& vendor, size_t model = 0);

// Appends that document, with the keys of `more`. As a tree, its layers would take ten times the memory.
void append_profile_json(std::string& text, const Profile& profile, const CollectorSpec& vendor, size_t model,
                         const nlohmann::json& more);

}  // namespace npud
