#include "scanloom/load/palettes.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "scanloom/base/limits.hpp"
#include "scanloom/base/path.hpp"
#include "scanloom/formats/image/image_input.hpp"
#include "scanloom/formats/image/png/png.hpp"
#include "scanloom/model/pixels.hpp"

namespace scanloom {
namespace {

/// Nothing for an image. A raw palette may start like one, and an SPR may have a raw palette's size.
std::optional<PaletteFormat> format_of_palette_file(ByteView bytes, const std::string& extension) {
  const std::optional<PaletteFormat> signed_as = palette_format_by_signature(bytes);
  if (signed_as == PaletteFormat::png) return std::nullopt;
  if (signed_as || is_image_extension(extension)) return signed_as;
  if (!palette_format_for_extension(extension) && image_format_of(bytes, extension)) return std::nullopt;
  if (const auto format = detect_palette_format(bytes, extension)) return format;
  throw Error("this is no palette or image that can be read")
      .hint("save it as a VGA, JASC, RIFF, GIMP, ACT, HEX, Paint.NET, PNG or JSON palette");
}

Palette colors_in_reading_order(const Image& image) {
  Palette palette;
  std::vector<Rgba> row(image.width());
  for (int y = 0; y < image.height(); ++y) {
    pixels_to_rgba(image.layout(), image.row(y), row);
    for (size_t x = 0; x < row.size(); ++x) {
      const Rgba color = row[x].a == 0 ? clear_color : row[x];
      if ((x > 0 && row[x] == row[x - 1]) || std::ranges::count(palette.colors, color) > 0) continue;
      if (palette.size() == limits::palette_colors) {
        throw Error(fmt::format("the picture has more than {} colours, so it is no palette", palette.size()))
            .hint("make one from it with `scanloom palette`");
      }
      palette.colors.push_back(color);
    }
  }
  return palette;
}

Palette no_palette_in_spr() {
  throw Error("an SPR holds no palette").hint("name its .pal file");
}

}  // namespace

Palette load_palette(Loader& loader, const std::string& path, int pal_bits) {
  const std::string extension = file_extension(path);
  return loader.parse(path, [&](Bytes bytes, Diagnostics& warnings) {
    if (const auto format = format_of_palette_file(bytes, extension)) {
      return decode_palette(bytes, *format, pal_bits);
    }
    const Sprite sprite =
        decode_sprite(std::move(bytes), extension, warnings, loader.workers, no_palette_in_spr);
    const Image& image = sprite.frames.front().image;
    return image.indexed() ? image.palette() : colors_in_reading_order(image);
  });
}

std::optional<Palette> load_unless_image(Loader& loader, const std::string& path, int pal_bits) {
  const std::string extension = file_extension(path);
  if (is_image_extension(extension)) return std::nullopt;
  return loader.parse(path, [&](const Bytes& bytes, Diagnostics&) -> std::optional<Palette> {
    const std::optional<PaletteFormat> format = format_of_palette_file(bytes, extension);
    if (!format) return std::nullopt;
    return decode_palette(bytes, *format, pal_bits);
  });
}

void save_palette(Loader& loader, const std::string& path, const Palette& palette,
                  const PaletteWriteOptions& options, Compression compression) {
  Diagnostics warnings;
  loader.files.write(path, options.format == PaletteFormat::png
                               ? encode_png(palette_swatch(palette), compression, loader.workers)
                               : encode_palette(palette, options, warnings));
  loader.diagnostics.add_for_file(path, warnings);
}

}  // namespace scanloom
