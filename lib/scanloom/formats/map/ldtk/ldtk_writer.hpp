#pragma once

// Changes to LDtk's JSON. Whatever they do not name stays as it is.

#include <functional>

#include "scanloom/base/diagnostics.hpp"
#include "scanloom/base/json.hpp"
#include "scanloom/model/map/ldtk.hpp"
#include "scanloom/model/map/map_paths.hpp"

namespace scanloom {

/// `record` is the one that `level` was decoded from.
void store_auto_tiles(Json& record, const LdtkLevel& level);

/// Every path in a project or in a level's own file, but those of the levels' files.
void change_ldtk_paths(Json& document, const PathChange& change);

/// An entity for replace_ldtk_levels, on the cells that `area` covers in pixels.
struct NewEntity {
  std::string_view type;
  /// What fields that lead to it call it.
  std::string_view name;
  Rect area;
  /// It takes the size of `area`, and not its definition's.
  bool sized = false;
  const Properties* fields = nullptr;
  /// In the script, for messages.
  std::string_view place = {};
};

/// Whether a path from the project leads to a file.
using HasLdtkFile = std::function<bool(const std::string&)>;

/// Makes `level` the only one of the project `document`. Entities and fields are matched to the project's
/// definitions by name, and those that have none are left out with a warning.
void replace_ldtk_levels(Json& document, const LdtkProject& project, const LdtkLevel& level,
                         const std::vector<NewEntity>& entities, HasLdtkFile has_file, Diagnostics& warnings);

}  // namespace scanloom
