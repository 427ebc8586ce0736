#include "scanloom/model/console/target.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <array>

#include "scanloom/base/error.hpp"
#include "scanloom/base/text.hpp"

namespace scanloom {
namespace {

/// The 2C02's composite levels, decoded as NTSC at 80% saturation, with the hue turning 5 degrees for each
/// level. Televisions and emulators all differ a little.
constexpr std::array<uint32_t, nes_table_colors> own_nes_table{
    0x626262, 0x00248F, 0x1D0DA7, 0x43009B, 0x60006F, 0x6D002F, 0x660C00, 0x4E2300, 0x2A3A00, 0x044B00,
    0x005100, 0x004B18, 0x003B5B, 0x000000, 0x000000, 0x000000, 0xABABAB, 0x155CDE, 0x443CFF, 0x7823FE,
    0xA218C8, 0xB81D74, 0xB43118, 0x964F00, 0x676F00, 0x338800, 0x099300, 0x008E36, 0x007A93, 0x000000,
    0x000000, 0x000000, 0xFFFFFF, 0x5DB2FF, 0x8B91FF, 0xC176FF, 0xF067FF, 0xFF6AD6, 0xFF7C76, 0xF09A23,
    0xC1BB00, 0x8BD700, 0x5DE523, 0x42E376, 0x42D0D6, 0x4E4E4E, 0x000000, 0x000000, 0xFFFFFF, 0xBBE2FF,
    0xCDD5FF, 0xE3C9FF, 0xF6C3FF, 0xFFC2F5, 0xFFC9CE, 0xFBD4AB, 0xEAE295, 0xD4ED92, 0xC1F4A2, 0xB4F4C2,
    0xB2EEE8, 0xB8B8B8, 0x000000, 0x000000};

constexpr ColorCode nes_black = 0x0F;
constexpr ColorCode nes_white = 0x30;
/// Below the black level, where televisions lose sync.
constexpr ColorCode nes_too_black = 0x0D;

uint8_t widened_channel(int value, int bits) {
  int wide = 0;
  for (int shift = 8 - bits; shift > -bits; shift -= bits)
    wide |= shift >= 0 ? value << shift : value >> -shift;
  return static_cast<uint8_t>(wide);
}

/// Of equal colours, the customary black and white win.
ColorCode nearest_in_table(const ConsoleTarget& target, Rgba color) {
  const auto distance = [&](ColorCode code) {
    const Rgba other = target.color_of(code);
    const int r = other.r - color.r;
    const int g = other.g - color.g;
    const int b = other.b - color.b;
    return r * r + g * g + b * b;
  };
  ColorCode best = distance(nes_black) <= distance(nes_white) ? nes_black : nes_white;
  int least = distance(best);
  for (ColorCode code = 0; code < nes_table_colors; ++code) {
    const int own = distance(code);
    if (own >= least || (code == nes_too_black && own > 0)) continue;
    best = code;
    least = own;
  }
  return best;
}

/// Of a pattern, in tiles.
Size pattern_in_tiles(const ConsoleTarget& target) {
  return {target.pattern().w / target.tile_side(), target.pattern().h / target.tile_side()};
}

int sheet_columns_of(const ConsoleTarget& target) {
  return target.sprite ? std::max(target.system->sprites.sheet_columns, pattern_in_tiles(target).w) : 1;
}

ConsoleDepth depth_with(const ConsoleTarget& target, int bpp) {
  std::vector<std::string> known;
  for (const ConsoleDepth& depth : target.system->depths) {
    if (target.sprite && depth.sprite_palettes == 0) continue;
    if (depth.bpp == bpp) return depth;
    known.push_back(std::to_string(depth.bpp));
  }
  std::ranges::sort(known);
  throw Error(fmt::format("the {}'s {} have {} bits a pixel, not {}", target.system->title,
                          target.sprite ? "sprites" : "tiles", join(known, " or "), bpp));
}

void check_sprite_size(const ConsoleSystem& system, Size size) {
  if (std::ranges::count(system.sprites.sizes, size) > 0) return;
  std::vector<std::string> known;
  known.reserve(system.sprites.sizes.size());
  for (const Size other : system.sprites.sizes) known.push_back(fmt::format("{}x{}", other.w, other.h));
  throw Error(fmt::format("the {} has no hardware sprite of {}x{}", system.title, size.w, size.h))
      .hint(fmt::format("frames of any size are cut into sprites of {}", join(known, ", ")));
}

}  // namespace

void ConsoleTarget::settle(std::optional<int> bpp) {
  depth = depth_with(*this, bpp.value_or(system->depths.front().bpp));
  if (sprite) check_sprite_size(*system, *sprite);
  if (most_palettes() < 1) {
    throw Error(fmt::format("a palette base of {} is past the {}'s {}", palette_base, system->title,
                            counted(most_palettes() + palette_base, "sub-palette")));
  }
  if (patterns_in(most_tiles()) < 1) {
    throw Error(fmt::format("a tile base of {} leaves no room in the {}'s {} tiles", tile_base, system->title,
                            most_tiles() + tile_base));
  }
  const Size parts = pattern_in_tiles(*this);
  const int step = parts.h > 1 ? sheet_columns_of(*this) * parts.h : parts.w;
  if (sprite && system->sprites.aligned && tile_base % step != 0) {
    throw Error(fmt::format("sprites of {}x{} need a tile base that is a multiple of {}, not {}", sprite->w,
                            sprite->h, step, tile_base));
  }
}

TileLayout ConsoleTarget::tile_layout() const {
  return sprite && system->sprites.wide_cells ? TileLayout::wide_planes : depth.layout;
}

int ConsoleTarget::tile_side() const {
  return tile_layout() == TileLayout::wide_planes ? 2 * console_tile_side : console_tile_side;
}

Size ConsoleTarget::block() const {
  const bool by_block = !sprite && system->attributes == ConsoleSystem::Attributes::by_block;
  return by_block ? Size{2 * console_tile_side, 2 * console_tile_side} : pattern();
}

int ConsoleTarget::first_tile(int pattern_number) const {
  const Size parts = pattern_in_tiles(*this);
  const int columns = sheet_columns_of(*this);
  const int in_a_band = columns / parts.w;
  return pattern_number / in_a_band * columns * parts.h + pattern_number % in_a_band * parts.w;
}

int ConsoleTarget::tile_offset(Point part) const {
  if (sprite && system->sprites.by_columns) return part.x * pattern_in_tiles(*this).h + part.y;
  return part.y * sheet_columns_of(*this) + part.x;
}

int ConsoleTarget::patterns_in(int tiles) const {
  const Size parts = pattern_in_tiles(*this);
  const int columns = sheet_columns_of(*this);
  const int band = columns * parts.h;
  return tiles / band * (columns / parts.w) + std::max(0, tiles % band - columns * (parts.h - 1)) / parts.w;
}

Rgba ConsoleTarget::color_of(ColorCode code) const {
  const ConsoleColors& colors = system->colors;
  if (has_shades()) {
    const auto grey = static_cast<uint8_t>(255 - 85 * (code & 3));
    return {grey, grey, grey};
  }
  if (colors.kind == ConsoleColors::Kind::table) {
    if (!master.empty()) return master[code % nes_table_colors];
    const uint32_t rgb = own_nes_table[code % nes_table_colors];
    return {static_cast<uint8_t>(rgb >> 16), static_cast<uint8_t>(rgb >> 8), static_cast<uint8_t>(rgb)};
  }
  const auto channel = [&](int low) {
    return widened_channel(code >> low & ((1 << colors.bits) - 1), colors.bits);
  };
  return {channel(colors.red), channel(colors.green), channel(colors.blue)};
}

ColorCode ConsoleTarget::code_of(Rgba color) const {
  const ConsoleColors& colors = system->colors;
  if (has_shades()) return static_cast<ColorCode>(3 - (brightness(color) >> 6));
  if (colors.kind == ConsoleColors::Kind::table) return nearest_in_table(*this, color);
  const int lost = 8 - colors.bits;
  return static_cast<ColorCode>(color.r >> lost << colors.red | color.g >> lost << colors.green |
                                color.b >> lost << colors.blue);
}

ColorCode ConsoleTarget::nearest_code(Rgba color) const {
  const ConsoleColors& colors = system->colors;
  if (colors.kind == ConsoleColors::Kind::table) return code_of(color);
  const int bits = has_shades() ? 2 : colors.bits;
  const auto rounded = [&](int value) {
    return widened_channel((value * ((1 << bits) - 1) + 127) / 255, bits);
  };
  if (!has_shades()) return code_of({rounded(color.r), rounded(color.g), rounded(color.b)});
  const uint8_t grey = rounded(brightness(color));
  return code_of({grey, grey, grey});
}

}  // namespace scanloom
