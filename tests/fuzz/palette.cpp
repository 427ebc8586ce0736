#include <stdexcept>

#include "scanloom/formats/palette/palette_file.hpp"
#include "scanloom/ops/palette/swatch.hpp"

namespace scanloom {
namespace {

void check_palette_survives(const Palette& palette, PaletteFormat format) {
  Diagnostics warnings;
  const Bytes file = encode_palette(palette, {format, 8}, warnings);
  if (!same_entries(decode_palette(file, format, 8), palette))
    throw std::logic_error("a palette changed when it was written and read back");
}

}  // namespace

/// The `png` format is an image, and is left to that reader's target.
void fuzz_palette(ByteView bytes) {
  const PaletteFormat found = detect_palette_format(bytes, ".pal").value_or(PaletteFormat::vga);
  const Palette palette = decode_palette(bytes, found);
  palette_swatch(palette);
  for (size_t number = 0; number < palette_format_names().size(); ++number) {
    const auto format = static_cast<PaletteFormat>(number);
    if (format != PaletteFormat::png) check_palette_survives(palette, format);
  }
}

}  // namespace scanloom
