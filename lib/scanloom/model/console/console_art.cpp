#include "scanloom/model/console/console_art.hpp"

#include "scanloom/base/limits.hpp"

namespace scanloom {
namespace {

void draw_console_pattern(const ConsoleTarget& target, const TileBank& bank, TileEntry entry, Image& image,
                          Point corner) {
  const Size size = target.pattern();
  const int side = target.tile_side();
  const int first_index = entry.palette * target.palette_size();
  const bool skips_0 = target.shares_entry_0();
  for (int top = 0; top < size.h; top += side) {
    for (int left = 0; left < size.w; left += side) {
      const size_t tile = entry.tile + target.tile_offset({left / side, top / side});
      for (int i = 0; i < side * side; ++i) {
        const int x = left + i % side;
        const int y = top + i / side;
        const Point at = corner + Point{entry.flip_x ? size.w - 1 - x : x, entry.flip_y ? size.h - 1 - y : y};
        const uint8_t index = bank.tiles[tile * side * side + i];
        if ((index != 0 || !skips_0) && image.size().contains(at))
          image.row(at.y)[at.x] = first_index + index;
      }
    }
  }
}

}  // namespace

Palette shown_palette(const ConsoleTarget& target, const TileBank& bank) {
  Palette joined;
  for (const SubPalette& palette : bank.palettes) {
    for (size_t index = 0; index < palette.size(); ++index) {
      const bool shared = index == 0 && target.shares_entry_0();
      const Rgba color = target.color_of(shared ? bank.palettes[0][0] : palette[index]);
      joined.colors.push_back(shared && bank.transparent ? color.with_alpha(0) : color);
    }
  }
  return joined;
}

Sprite shown_on_console(const ConsoleTarget& target, const TileBank& bank, const ConsoleArt& art) {
  const Palette palette = shown_palette(target, bank);
  Sprite sprite{{}, art.tags};
  if (!target.sprite) {
    constexpr int side = console_tile_side;
    Image image({{art.cells.width() * side, art.cells.height() * side}, PixelKind::indexed, 8, palette});
    for (int y = 0; y < art.cells.height(); ++y) {
      for (int x = 0; x < art.cells.width(); ++x)
        draw_console_pattern(target, bank, art.cells[{x, y}], image, {x * side, y * side});
    }
    sprite.frames.push_back({std::move(image)});
  }
  int64_t pixels = 0;
  for (const Metasprite& frame : art.frames) {
    limits::check(pixels += frame.box.size().area(), limits::image_pixels, "pixels of frames");
    Image image({frame.box.size(), PixelKind::indexed, 8, palette});
    for (const SpritePiece& piece : frame.pieces)
      draw_console_pattern(target, bank, piece.entry, image, piece.at - frame.box.corner());
    sprite.frames.push_back({std::move(image), frame.duration, Point{} - frame.box.corner()});
  }
  return sprite;
}

}  // namespace scanloom
