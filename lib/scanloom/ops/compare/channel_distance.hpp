#pragma once

// How far apart two rows of colours are: for each pixel, the largest difference in any channel, in 8-bit
// levels rounded up. Where either alpha is 0 there is no colour to compare, so only alpha counts.

#include "scanloom/model/wide_color.hpp"

namespace scanloom {

/// `a` and `b` have at least as many pixels as `out`.
void channel_distances(std::span<const Rgba> a, std::span<const Rgba> b, std::span<uint8_t> out);
void channel_distances(std::span<const WideColor> a, std::span<const WideColor> b, std::span<uint8_t> out);

}  // namespace scanloom
