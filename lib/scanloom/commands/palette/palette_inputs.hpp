#pragma once

// How `palette` reads its inputs.

#include "scanloom/jobs/job.hpp"
#include "scanloom/load/images.hpp"
#include "scanloom/ops/palette/color_histogram.hpp"
#include "scanloom/ops/palette/transparent_index.hpp"

namespace scanloom {

struct PaletteReading {
  ImageReadOptions read;
  std::optional<TransparentKey> transparent;
  Translucency translucency = Translucency::flatten;
};

struct PaletteInputs {
  /// Of the images' pixels and the palette files' entries.
  ColorHistogram colors;
  /// When the one input is a palette file, an indexed image or a truecolour strip of swatches.
  std::optional<Palette> entries = {};
};

/// Reads in parallel, and holds no more files than there are threads. The Error tells of every bad input.
PaletteInputs read_palette_inputs(Context& context, const std::vector<Input>& inputs,
                                  const PaletteReading& reading);

}  // namespace scanloom
