#pragma once

#include <span>

#include "scanloom/model/color.hpp"

namespace scanloom {

/// Widens three bytes for each of `pixels`.
void add_opaque_alpha(const uint8_t* rgb, std::span<Rgba> pixels);
/// Writes three bytes for each of `pixels`.
void drop_alpha(std::span<const Rgba> pixels, uint8_t* rgb);

}  // namespace scanloom
