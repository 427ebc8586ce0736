#pragma once

// From frames to SPR and PAL files.

#include "scanloom/commands/conversion.hpp"

namespace scanloom {

/// Throws Error::usage for options that make no sense when the output is SPR.
void check_spr_usage(const Conversion& conversion);

/// Throws when a frame that `--grid` does not cut is larger than an SPR can be.
void check_spr_sizes(const Conversion& conversion, const std::vector<Frame>& frames);

/// The exact palette for truecolour pixels. When they have too many colours, the Error says what to do.
Palette exact_spr_palette(const ColorHistogram& colors, const SharedPaletteRules& rules, Workers& workers);

/// Frames on one palette, with their transparent index moved to 0.
std::vector<Frame> with_spr_indices(std::vector<Frame> frames);

/// Warns of two visible entries that 6 bits cannot tell apart.
void warn_of_merged_entries(const Palette& palette, Diagnostics& warnings);

/// Cuts indexed frames by `--grid` and writes one SPR for each.
void write_sprs(Context& context, const Conversion& conversion, const std::string& output, InputFrames input);

/// Maps the frames onto the palette and writes them.
void write_sprs_on(Context& context, const Conversion& conversion, const std::string& output,
                   InputFrames input, const TargetPalette& target);

/// Writes the frames on `--palette`, or else on a palette of their own, which goes to `<stem>.pal`.
void convert_to_sprs(Context& context, const Conversion& conversion, const std::string& output,
                     InputFrames input);

}  // namespace scanloom
