#pragma once

#include "scanloom/model/rows.hpp"
#include "scanloom/model/sprite.hpp"

namespace scanloom {

/// The template from which read_template gives back `tiles`, of which there is at least one, and their
/// anchors ((0,0) where there is none). Spare cells in the last row become empty tiles. Tiles on one palette
/// keep their indices when it has room for the key colours. It is drawn band by band from the tiles, which
/// must outlive it.
std::unique_ptr<RowSource> build_template(const std::vector<Frame>& tiles, int columns);

/// Throws when the template of `count` tiles of one size would be over the limits.
void check_template_size(int count, int columns, Size tile, std::optional<Point> anchor);

}  // namespace scanloom
