#pragma once

// What a raycast frame says about itself, to `--json` and to `check`.

#include "scanloom/render/raycast/raycast_frame.hpp"
#include "scanloom/render/view.hpp"

namespace scanloom {

/// The camera, every sprite's numbers, and the depth buffer, as in schemas/render-result.schema.json.
Json raycast_report(const RaycastFrame& frame, int64_t time);

/// View::explain for one frame.
std::vector<Cause> explain_raycast(const RaycastFrame& frame, const Grid<uint8_t>& changed, Point corner,
                                   int64_t time);

}  // namespace scanloom
