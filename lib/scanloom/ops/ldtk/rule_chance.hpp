#pragma once

// The random numbers and the noise of LDtk's rules, in the editor's own arithmetic.

#include <cstdint>

#include "scanloom/model/geometry.hpp"

namespace scanloom {

/// From 0 to `count` - 1.
int ldtk_random(int64_t seed, Point cell, int count);

/// Perlin's noise, of which only the sign is the editor's. Neither coordinate is negative.
double ldtk_noise(int64_t seed, double x, double y, int octaves);

}  // namespace scanloom
