#include "scanloom/load/console_art.hpp"

#include <fmt/format.h>

#include "scanloom/base/limits.hpp"
#include "scanloom/base/path.hpp"
#include "scanloom/base/text.hpp"
#include "scanloom/formats/console/console_bytes.hpp"
#include "scanloom/formats/console/console_json.hpp"
#include "scanloom/load/identify.hpp"
#include "scanloom/load/images.hpp"
#include "scanloom/load/palettes.hpp"
#include "scanloom/ops/palette/swatch.hpp"

namespace scanloom {
namespace {

/// load_palette keeps one of each colour of a truecolour picture, which would move the later entries.
Palette load_entries_with_repeats(Loader& loader, const std::string& path, int pal_bits) {
  if (kind_by_name(path) != AssetKind::image) return load_palette(loader, path, pal_bits);
  const Image image = load_image(loader, path);
  return image.indexed() ? image.palette() : in_file(path, [&] { return entries_of_swatches(image); });
}

}  // namespace

Sprite load_console_art(Loader& loader, const std::string& path, const Json& document) {
  ConsoleDocument read = decode_console_document(document);
  const ConsoleTarget& target = read.target;
  const auto parse = [&](const std::string& reference, const auto& decode) {
    return loader.parse(loader.files.resolve(path, reference),
                        [&](const Bytes& bytes, Diagnostics&) { return decode(bytes); });
  };
  const TileBank bank{
      parse(read.tiles_file, [&](ByteView bytes) { return decode_console_tiles(target, bytes); }),
      parse(read.palettes_file, [&](ByteView bytes) { return decode_sub_palettes(target, bytes); }),
      read.transparent};
  const int tiles = bank.tile_count(target);
  const auto palettes = static_cast<int>(bank.palettes.size());
  if (read.tiles.value_or(tiles) != tiles || read.palettes.value_or(palettes) != palettes) {
    loader.diagnostics.warn(fmt::format(
        "{}: it was made for another bank than the {} and {} of {}; convert all that share a bank in one run",
        path, counted(tiles, "tile"), counted(palettes, "sub-palette"), read.tiles_file));
  }
  ConsoleArt art{.tags = read.tags};
  if (target.sprite) {
    art.frames = parse(read.sprites_file, [&](ByteView bytes) {
      decode_metasprites(target, bytes, bank, read.frames);
      return read.frames;
    });
  } else {
    const Bytes attributes = read.attributes_file.empty()
                                 ? Bytes{}
                                 : loader.files.read(loader.files.resolve(path, read.attributes_file));
    art.cells = parse(read.map_file, [&](const Bytes& bytes) {
      return decode_console_map(target, {bytes, attributes}, read.cells, bank);
    });
  }
  return shown_on_console(target, bank, art);
}

Palette load_sub_palette_colors(Loader& loader, const std::string& path, const ConsoleTarget& target,
                                int pal_bits) {
  if (file_extension(path) != ".bin") return load_entries_with_repeats(loader, path, pal_bits);
  return loader.parse(path, [&](const Bytes& bytes, Diagnostics&) {
    Palette all;
    for (const SubPalette& palette : decode_sub_palettes(target, bytes)) {
      for (const ColorCode code : palette) all.colors.push_back(target.color_of(code));
    }
    return all;
  });
}

std::vector<Rgba> load_nes_table(Loader& loader, const std::string& path) {
  constexpr size_t table_bytes = size_t{3} * nes_table_colors;
  constexpr size_t emphases = 8;
  const Bytes bytes = loader.files.read(path);
  const bool with_emphasis =
      bytes.size() == emphases * table_bytes && has_control_bytes(bytes) && file_extension(path) == ".pal";
  std::vector<Rgba> colors =
      (with_emphasis ? decode_palette(ByteView(bytes).first(table_bytes), PaletteFormat::vga, 8)
                     : load_entries_with_repeats(loader, path, 8))
          .colors;
  // Some formats pad to 256 entries.
  while (colors.size() > nes_table_colors && colors.back() == Rgba{}) colors.pop_back();
  if (colors.size() != nes_table_colors) {
    throw Error(
        fmt::format("the NES has {} colour codes, and this has {} entries", nes_table_colors, colors.size()))
        .in(path)
        .hint("give an emulator's .pal, or any palette with all of them in the order of their codes");
  }
  for (Rgba& color : colors) color.a = 255;
  return colors;
}

}  // namespace scanloom
