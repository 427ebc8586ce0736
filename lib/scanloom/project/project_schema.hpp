#pragma once

#include "scanloom/base/json.hpp"

namespace scanloom {

/// The JSON Schema of a project file, made from the commands' own declarations.
Json project_schema();

}  // namespace scanloom
