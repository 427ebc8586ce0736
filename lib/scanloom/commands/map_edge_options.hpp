#pragma once

#include "scanloom/jobs/options.hpp"
#include "scanloom/model/map/map_frame.hpp"

namespace scanloom {

/// `--crop-edges` and `--wrap`, which move a map's pixels alike in `render` and `locate`.
inline void declare_map_edges(Options& options, MapEdges& edges) {
  options.flag("crop-edges", edges.crop, "Of a staggered or hexagonal map: cut off the teeth at its border");
  options.add_choice("wrap", {"x"}, "Of a map: join its right edge to its left, as on a cylinder",
                     [&edges](size_t /*axis*/) { edges.wrap_x = true; });
}

}  // namespace scanloom
