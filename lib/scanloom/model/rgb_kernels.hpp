#pragma once

#include <span>

#include "scanloom/model/color.hpp"
#include "scanloom/model/geometry.hpp"

namespace scanloom {

/// Widens three bytes for each of `pixels`.
void add_opaque_alpha(const uint8_t* rgb, std::span<Rgba> pixels);
/// Writes three bytes for each of `pixels`.
void drop_alpha(std::span<const Rgba> pixels, uint8_t* rgb);

/// The same for a block, whose rows are `stride` pixels and `rgb_stride` bytes apart.
void drop_alpha_of_block(const Rgba* pixels, size_t stride, uint8_t* rgb, size_t rgb_stride, Size size);

}  // namespace scanloom
