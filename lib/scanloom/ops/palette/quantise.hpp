#pragma once

#include <vector>

#include "scanloom/ops/palette/color_histogram.hpp"

namespace scanloom {

/// Up to `most` entries that, together with the `fixed` ones, stand for `colors` with little squared error.
/// They are colours that a palette of 6 or 8 `bits` can hold. There is at least one colour and room for one
/// entry, and at most 256 entries in all.
std::vector<Rgba> quantise(std::vector<ColorCount> colors, int most, const std::vector<Rgba>& fixed, int bits,
                           Workers& workers);

}  // namespace scanloom
