#pragma once

#include <optional>
#include <string>

#include "scanloom/formats/image/png/png.hpp"
#include "scanloom/formats/palette/palette_file.hpp"
#include "scanloom/load/loader.hpp"
#include "scanloom/ops/palette/recolor.hpp"

namespace scanloom {

/// The palette of any palette file or indexed image, or a truecolour swatch's colours in reading order.
/// `pal_bits` is the depth of a raw `.pal` that has no value over 63. Safe from any thread.
Palette load_palette(Loader& loader, const std::string& path, int pal_bits = 6);

/// A picture that is two pixels high as a table, and else a palette.
Recoloring load_recoloring(Loader& loader, const std::string& path, int pal_bits);

/// For a file of no known kind, where either would do.
Error no_palette_or_image();

/// Writes any of the formats, and warns of what the file loses.
void save_palette(Loader& loader, const std::string& path, const Palette& palette,
                  const PaletteWriteOptions& options, Compression compression = Compression::fast);

}  // namespace scanloom
