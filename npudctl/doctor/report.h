#pragma once

#include "npudctl/doctor/diagnosis.h"
#include "npudctl/terminal/terminal.h"

namespace npud {

std::string render_diagnosis(const Diagnosis& diagnosis, const Terminal& terminal);

}  // namespace npud
