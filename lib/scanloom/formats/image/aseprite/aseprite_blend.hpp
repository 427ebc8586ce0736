#pragma once

// Aseprite's blend modes, with its rounding, so that a flattened frame equals its export in every byte.

#include <cstdint>

#include "scanloom/model/color.hpp"

namespace scanloom {

/// Numbered as in the file.
enum class AseBlend : uint16_t {
  normal,
  multiply,
  screen,
  overlay,
  darken,
  lighten,
  color_dodge,
  color_burn,
  hard_light,
  soft_light,
  difference,
  exclusion,
  hue,
  saturation,
  color,
  luminosity,
  addition,
  subtract,
  divide
};

/// a * b / 255, rounded. `a` may be negative.
int ase_scaled(int a, int b);

/// The mode that Aseprite really uses in a grey sprite.
AseBlend ase_grey_blend(AseBlend mode);

/// How a cel or a flattened group goes onto what is below.
struct AseInk {
  AseBlend mode = AseBlend::normal;
  /// From 0 to 255.
  int opacity = 255;
  /// Hue and Saturation go wrong on a colour with two equal channels, as they did until 2025.
  bool old_saturation = false;
};

Rgba ase_blend(Rgba below, Rgba above, AseInk ink);

}  // namespace scanloom
