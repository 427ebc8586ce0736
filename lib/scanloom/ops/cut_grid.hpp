#pragma once

#include <vector>

#include "scanloom/model/sprite.hpp"

namespace scanloom {

/// The cells of each frame, by rows. A frame that is no whole number of cells is an Error.
std::vector<Frame> cut_grid(const std::vector<Frame>& frames, Size cell);

}  // namespace scanloom
