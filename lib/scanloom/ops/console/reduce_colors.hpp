#pragma once

#include "scanloom/ops/console/sub_palettes.hpp"

namespace scanloom {

/// Fits any art to the sub-palettes, with little squared error in RGB. `nearest` are those that an exact fit
/// came to, or none. Dithering stays within each block, so that equal blocks stay equal.
IndexedBlocks reduce_colors(const BlockArt& art, const CodedBlocks& coded, const FitRules& rules,
                            const std::vector<SubPalette>& nearest, Workers& workers);

/// The colours that error is measured from: a block's own or, on the Game Boy, their greys.
std::vector<Rgba> wanted_colors(const BlockArt& art, uint32_t block, const ConsoleTarget& target);

}  // namespace scanloom
