#include "scanloom/load/palettes.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "scanloom/base/limits.hpp"
#include "scanloom/base/path.hpp"
#include "scanloom/formats/image/image_formats.hpp"
#include "scanloom/formats/image/png/png.hpp"
#include "scanloom/load/identify.hpp"
#include "scanloom/model/pixels.hpp"
#include "scanloom/ops/palette/swatch.hpp"

namespace scanloom {
namespace {

Palette no_palette_in_spr() {
  throw Error("an SPR holds no palette").hint("name its .pal file");
}

}  // namespace

Palette load_palette(Loader& loader, const std::string& path, int pal_bits) {
  return loader.parse(path, [&](Bytes bytes, Diagnostics& warnings) {
    const Identity found = identify(bytes, path);
    if (found.kind == AssetKind::palette) {
      if (found.palette == PaletteFormat::vga) warnings.note(Need::raw_palette);
      return decode_palette(bytes, found.palette, pal_bits);
    }
    if (found.kind == AssetKind::unknown) {
      // The reader of the format that its name promises says best what is wrong with it.
      const auto named =
          found.json ? PaletteFormat::json : palette_format_for_extension(file_extension(path));
      if (!named) throw no_palette_or_image();
      return decode_palette(bytes, *named, pal_bits);
    }
    if (found.kind != AssetKind::image) throw found.is_not("a palette or an image");
    const Sprite sprite = decode_sprite(std::move(bytes), file_extension(path), warnings, loader.workers,
                                        {no_palette_in_spr, 0});
    const Image& image = sprite.frames.front().image;
    return image.indexed() ? image.palette() : colors_in_reading_order(image);
  });
}

Recoloring load_recoloring(Loader& loader, const std::string& path, int pal_bits) {
  const std::optional<Recoloring> table =
      loader.parse(path, [&](Bytes bytes, Diagnostics& warnings) -> std::optional<Recoloring> {
        if (identify(bytes, path).kind != AssetKind::image) return std::nullopt;
        const Image image = decode_sprite(std::move(bytes), file_extension(path), warnings, loader.workers,
                                          {no_palette_in_spr, 0})
                                .frames.front()
                                .image;
        if (image.height() == 2) return Recoloring(image);
        if (image.indexed() || entries_of_strip(image)) return std::nullopt;
        throw Error(fmt::format("a table of colours is 2 pixels high, and this is {}x{}", image.width(),
                                image.height()))
            .hint("put the old colours in the top row and the new ones below them, a pixel each");
      });
  return table ? *table : Recoloring(load_palette(loader, path, pal_bits));
}

Error no_palette_or_image() {
  return Error("this is no palette or image that can be read")
      .hint("save it as a VGA, JASC, RIFF, GIMP, ACT, HEX, Paint.NET, PNG or JSON palette");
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
