#pragma once

// The loops that every row of a heightmap passes through.

#include <span>

#include "scanloom/model/wide_color.hpp"

namespace scanloom {

/// Makes each fully transparent colour 0,0,0,0, and gives each block's height.
void colors_to_blocks(std::span<Rgba> colors, std::span<uint8_t> heights);

/// Heights at 16 bits, which keep the half step of 8-bit colours and the precision of 16-bit ones.
void colors_to_fine_heights(std::span<const WideColor> colors, std::span<uint16_t> heights);

/// Raises each of `peaks` to the height at the same position, and returns the greatest of `heights`.
uint8_t raise_peaks(ByteView heights, std::span<uint8_t> peaks);

/// Adds each sample to the sum at the same position.
void add_samples(ByteView samples, std::span<uint16_t> sums);

}  // namespace scanloom
