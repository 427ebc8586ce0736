#pragma once

// The blitter's inner loops, over blocks of pixels with straight alpha.

#include <cstddef>

#include "scanloom/model/color.hpp"
#include "scanloom/model/geometry.hpp"

namespace scanloom {

/// Two blocks of one size that do not overlap. Strides count pixels.
struct BlockPair {
  const Rgba* source;
  size_t source_stride;
  Rgba* target;
  size_t target_stride;
  Size size;
};

void copy_block(const BlockPair& blocks);
/// Copies the pixels of a source whose alphas are all 0 or 255.
void mask_block(const BlockPair& blocks);
/// Porter and Duff's "over". It rounds exactly where the target is opaque or clear.
void blend_block(const BlockPair& blocks, uint8_t opacity);

/// One pixel of blend_block.
Rgba blend_over(Rgba source, Rgba target);

}  // namespace scanloom
