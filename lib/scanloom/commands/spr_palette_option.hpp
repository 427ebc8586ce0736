#pragma once

#include "scanloom/commands/palette_options.hpp"
#include "scanloom/load/images.hpp"

namespace scanloom {

/// Declares `--palette` and `--pal-bits` for a command that needs a palette only to read SPR files.
inline void declare_spr_palette(Options& options, ImageReadOptions& target) {
  options.input_path("palette", "FILE", target.source_palette,
                     "The palette of SPR files (default: the .pal beside them)");
  declare_pal_bits(options, target.pal_bits);
}

}  // namespace scanloom
