#pragma once

#include "scanloom/ops/console/sub_palettes.hpp"

namespace scanloom {

/// The indices of indexed art, when each block keeps to one sub-palette's range and the console would show it
/// as it is. Else the result has no sub-palettes, and a warning if only a few blocks stray.
ExactFit fit_by_own_layout(const BlockArt& art, const CodedBlocks& coded, const FitRules& rules);

}  // namespace scanloom
