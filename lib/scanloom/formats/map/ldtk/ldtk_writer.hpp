#pragma once

// Changes to LDtk's JSON. Whatever they do not name stays as it is.

#include "scanloom/base/json.hpp"
#include "scanloom/model/map/ldtk.hpp"
#include "scanloom/model/map/map_paths.hpp"

namespace scanloom {

/// `record` is the one that `level` was decoded from.
void store_auto_tiles(Json& record, const LdtkLevel& level);

/// Every path in a project or in a level's own file, but those of the levels' files.
void change_ldtk_paths(Json& document, const PathChange& change);

}  // namespace scanloom
