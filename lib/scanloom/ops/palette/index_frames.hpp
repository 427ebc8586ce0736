#pragma once

#include <vector>

#include "scanloom/base/workers.hpp"
#include "scanloom/model/sprite.hpp"

namespace scanloom {

/// The frames as indexed pictures on one palette, as GIF takes them: exact when the colours fit, else
/// quantised. Pixels with alpha under 128 become index 0, which is then transparent, and the others opaque.
/// Frames that are all indexed already are returned as they are.
std::vector<Frame> index_frames(std::vector<Frame> frames, Workers& workers);

}  // namespace scanloom
