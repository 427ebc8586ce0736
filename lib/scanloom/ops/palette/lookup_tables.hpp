#pragma once

// Rows of 256 nearest indices, with which a game lights and blends indexed pixels. Transparent and reserved
// entries are never the result for another entry.

#include "scanloom/ops/palette/nearest_entry.hpp"

namespace scanloom {

/// Row n is the palette at a brightness of n / (levels - 1). Transparent and reserved entries stay
/// themselves.
Bytes shade_table(const Palette& palette, const SlotSet& reserved, int levels);

/// Row a, column b is the two mixed half and half. Beside a transparent entry, the other stays itself.
Bytes blend_table(const Palette& palette, const SlotSet& reserved);

}  // namespace scanloom
