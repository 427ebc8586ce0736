#pragma once

// LDtk's auto-layer rules, which give the editor's tiles in the editor's order.

#include <functional>

#include "scanloom/base/diagnostics.hpp"
#include "scanloom/model/map/ldtk.hpp"

namespace scanloom {

/// Gives LdtkTileset::opaque, which is worked out from the picture where the project lacks it.
using OpaqueTiles = std::function<std::string(const LdtkTileset&)>;

/// Replaces the auto tiles of every layer.
void run_ldtk_rules(const LdtkProject& project, LdtkLevel& level, const OpaqueTiles& opaque_tiles,
                    Diagnostics& warnings);

}  // namespace scanloom
