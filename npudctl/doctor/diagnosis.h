#pragma once

#include <nlohmann/json_fwd.hpp>

#include "npudctl/daemon_or_local.h"
#include "npudctl/doctor/finding.h"

namespace npud {

struct Diagnosis {
  Origin source = Origin::kLocal;
  std::optional<Status> status;           // What was checked.
  std::vector<doctor::Finding> findings;  // The gravest first, with text that is safe to show.

  size_t count(doctor::Severity severity) const {
    return std::ranges::count(findings, severity, &doctor::Finding::severity);
  }
};

// Asks the daemon as every command does, and looks by itself where none answers. Whatever goes wrong on
// the way is a finding.
Diagnosis diagnose(const BackendSettings& settings);

// The document of `npudctl doctor --json`.
nlohmann::json diagnosis_json(const Diagnosis& diagnosis);

}  // namespace npud
