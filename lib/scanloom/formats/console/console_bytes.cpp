#include "scanloom/formats/console/console_bytes.hpp"

#include <fmt/format.h>

#include "scanloom/base/byte_io.hpp"
#include "scanloom/base/text.hpp"

namespace scanloom {
namespace {

using MapAttributes = ConsoleSystem::Attributes;

/// Spreads the low bits of `value` over those that are set in `mask`.
uint32_t spread_bits(uint32_t value, uint32_t mask) {
  uint32_t word = 0;
  for (; mask != 0 && value != 0; mask &= mask - 1, value >>= 1) word |= (value & 1) != 0 ? mask & -mask : 0;
  return word;
}

uint32_t gather_bits(uint32_t word, uint32_t mask) {
  uint32_t value = 0;
  for (uint32_t bit = 1; mask != 0; mask &= mask - 1, bit <<= 1)
    value |= (word & mask & -mask) != 0 ? bit : 0;
  return value;
}

/// Where bit `plane` of a pixel's index lies, counting from the lowest bit of the tile's first byte.
int tile_bit(TileLayout layout, int bpp, Point p, int plane) {
  switch (layout) {
    case TileLayout::planes_in_pairs:
      return (plane / 2 * 16 + p.y * 2 + plane % 2) * 8 + 7 - p.x;
    case TileLayout::planes_apart:
      return (plane * 8 + p.y) * 8 + 7 - p.x;
    case TileLayout::planes_by_row:
      return (p.y * bpp + plane) * 8 + 7 - p.x;
    case TileLayout::packed_left_low:
      return (p.y * 8 + p.x) * bpp + plane;
    case TileLayout::packed_left_high:
      return (p.y * 8 + (p.x ^ (8 / bpp - 1))) * bpp + plane;
    case TileLayout::wide_planes:
      break;
  }
  return (plane * 16 + p.y) * 16 + 15 - p.x;
}

/// Calls `visit(pixel, plane, bit of the file)` for each bit of that many pixels.
template <typename Visit>
void for_each_tile_bit(const ConsoleTarget& target, size_t pixels, const Visit& visit) {
  const int side = target.tile_side();
  const int area = side * side;
  const int bpp = target.depth.bpp;
  for (int i = 0; i < area; ++i) {
    for (int plane = 0; plane < bpp; ++plane) {
      const int bit = tile_bit(target.tile_layout(), bpp, {i % side, i / side}, plane);
      for (size_t first = 0; first < pixels; first += area) visit(first + i, plane, first * bpp + bit);
    }
  }
}

void write_console_field(const ConsoleTarget& target, ByteWriter& out, uint32_t value, int bytes) {
  if (bytes == 1) return out.u8(value);
  return target.system->big_endian ? out.u16_big(value) : out.u16(value);
}

uint32_t read_console_field(const ConsoleTarget& target, ByteReader& in, int bytes) {
  if (bytes == 1) return in.u8();
  return target.system->big_endian ? in.u16_big() : in.u16();
}

/// How many things of `each` bytes the file holds.
size_t whole_units(ByteView file, size_t each, std::string_view noun, int most) {
  if (file.size() % each != 0)
    throw Error(fmt::format("a {} has {} bytes, and this file has {}", noun, each, file.size()))
        .hint("check that it is whole, and for this system");
  if (file.size() / each > static_cast<size_t>(most))
    throw Error(fmt::format("it holds {} {}s, and there is room for {}", file.size() / each, noun, most));
  return file.size() / each;
}

int entry_id_step(const ConsoleTarget& target) {
  return target.sprite ? target.depth.sprite_id_step : 1;
}

uint32_t entry_word(const ConsoleTarget& target, TileEntry entry) {
  const EntryBits& bits = target.entry();
  return spread_bits((entry.tile + target.tile_base) * entry_id_step(target), bits.tile) |
         spread_bits(entry.palette + target.palette_base, bits.palette) | (entry.flip_x ? bits.flip_x : 0) |
         (entry.flip_y ? bits.flip_y : 0);
}

TileEntry entry_of_word(const ConsoleTarget& target, uint32_t word, const TileBank& bank) {
  const EntryBits& bits = target.entry();
  const int tile = static_cast<int>(gather_bits(word, bits.tile)) / entry_id_step(target) - target.tile_base;
  // The hardware ignores the sub-palette where there is only one.
  const int palette =
      target.depth.bpp == 8 ? 0 : static_cast<int>(gather_bits(word, bits.palette)) - target.palette_base;
  const int side = target.tile_side();
  const int last = tile + target.tile_offset({target.pattern().w / side - 1, target.pattern().h / side - 1});
  const auto outside = [](std::string_view noun, int number, int64_t count, int base) {
    return Error(fmt::format("{} {} is not among the {} from {}", noun, number + base, counted(count, noun),
                             base))
        .hint("make all the files again with `scanloom tiles`");
  };
  if (tile < 0 || last >= bank.tile_count(target))
    throw outside("tile", tile < 0 ? tile : last, bank.tile_count(target), target.tile_base);
  if (palette < 0 || palette >= std::ssize(bank.palettes))
    throw outside("sub-palette", palette, std::ssize(bank.palettes), target.palette_base);
  return {static_cast<uint16_t>(tile), static_cast<uint8_t>(palette), (word & bits.flip_x) != 0,
          (word & bits.flip_y) != 0};
}

/// Where each cell of a map lies in its files.
class MapOrder {
 public:
  MapOrder(const ConsoleTarget& target, Size cells)
      : kind_(target.system->attributes),
        block_(target.screenblocks ? target.system->screen_block : cells),
        blocks_{(cells.w + block_.w - 1) / block_.w, (cells.h + block_.h - 1) / block_.h},
        quads_{(block_.w + 3) / 4, (block_.h + 3) / 4} {}

  [[nodiscard]] Size padded() const { return {block_.w * blocks_.w, block_.h * blocks_.h}; }
  [[nodiscard]] int entry_bytes() const { return kind_ == MapAttributes::in_entry ? 2 : 1; }
  [[nodiscard]] size_t map_bytes() const { return padded().area() * entry_bytes(); }
  [[nodiscard]] size_t attribute_bytes() const {
    if (kind_ == MapAttributes::by_block) return blocks_.area() * quads_.area();
    return kind_ == MapAttributes::by_cell ? map_bytes() : 0;
  }

  struct Place {
    size_t entry = 0;
    size_t attribute = 0;
    int shift = 0;
  };

  [[nodiscard]] Place of(Point cell) const {
    const int64_t block = int64_t{cell.y / block_.h} * blocks_.w + cell.x / block_.w;
    const Point in{cell.x % block_.w, cell.y % block_.h};
    const size_t entry = block * block_.area() + int64_t{in.y} * block_.w + in.x;
    if (kind_ != MapAttributes::by_block) return {entry * entry_bytes(), entry};
    return {entry, static_cast<size_t>(block * quads_.area() + int64_t{in.y / 4} * quads_.w + in.x / 4),
            (in.y & 2) * 2 + (in.x & 2)};
  }

 private:
  MapAttributes kind_;
  Size block_;
  Size blocks_;
  Size quads_;
};

}  // namespace

Bytes encode_console_tiles(const ConsoleTarget& target, ByteView indices) {
  Bytes file(indices.size() * target.depth.bpp / 8);
  for_each_tile_bit(target, indices.size(), [&](size_t pixel, int plane, size_t bit) {
    file[bit / 8] |= (indices[pixel] >> plane & 1) << bit % 8;
  });
  return file;
}

Bytes decode_console_tiles(const ConsoleTarget& target, ByteView file) {
  const int area = target.tile_side() * target.tile_side();
  Bytes indices(whole_units(file, area * target.depth.bpp / 8, "tile", target.most_tiles()) * area);
  for_each_tile_bit(target, indices.size(), [&](size_t pixel, int plane, size_t bit) {
    indices[pixel] |= (file[bit / 8] >> bit % 8 & 1) << plane;
  });
  return indices;
}

Bytes encode_sub_palettes(const ConsoleTarget& target, const std::vector<SubPalette>& palettes) {
  ByteWriter out;
  for (const SubPalette& palette : palettes) {
    if (target.has_shades()) {
      out.u8(palette[0] | palette[1] << 2 | palette[2] << 4 | palette[3] << 6);
      continue;
    }
    for (const ColorCode code : palette) write_console_field(target, out, code, target.system->colors.bytes);
  }
  return out.finish();
}

std::vector<SubPalette> decode_sub_palettes(const ConsoleTarget& target, ByteView file) {
  const int bytes = target.system->colors.bytes;
  const size_t count = whole_units(file, target.has_shades() ? 1 : bytes * target.palette_size(),
                                   "sub-palette", target.most_palettes());
  if (count == 0) throw Error("the file is empty");
  std::vector<SubPalette> palettes(count);
  ByteReader in(file);
  for (size_t number = 0; number < count; ++number) {
    for (int index = 0; index < target.palette_size(); ++index) {
      const uint32_t code =
          target.has_shades() ? file[number] >> 2 * index & 3 : read_console_field(target, in, bytes);
      palettes[number].push_back(code % clear_code);
    }
  }
  return palettes;
}

ConsoleMapFiles encode_console_map(const ConsoleTarget& target, const Grid<TileEntry>& cells) {
  const MapOrder order(target, cells.size());
  ConsoleMapFiles files{Bytes(order.map_bytes()), Bytes(order.attribute_bytes())};
  const int low = target.system->big_endian ? 1 : 0;
  for (int y = 0; y < order.padded().h; ++y) {
    for (int x = 0; x < order.padded().w; ++x) {
      const bool padding = !cells.contains({x, y});
      const uint32_t word = entry_word(target, padding ? TileEntry{} : cells[{x, y}]);
      const MapOrder::Place place = order.of({x, y});
      files.map[place.entry + low] = static_cast<uint8_t>(word);
      if (order.entry_bytes() == 2) files.map[place.entry + 1 - low] = word >> 8;
      // Of 2x2 cells that share their attributes, the first is never padding unless all are.
      const bool follows = target.block() != target.pattern() && (x | y) % 2 != 0;
      if (!files.attributes.empty() && !follows)
        files.attributes[place.attribute] |= word >> 8 << place.shift;
    }
  }
  return files;
}

Grid<TileEntry> decode_console_map(const ConsoleTarget& target, const ConsoleMapFiles& files, Size cells,
                                   const TileBank& bank) {
  const MapOrder order(target, cells);
  const auto check_size = [&](std::string_view what, const Bytes& file, size_t wanted) {
    if (file.size() == wanted) return;
    throw Error(fmt::format("{}x{} cells take {} bytes of {}, and there are {}", cells.w, cells.h, wanted,
                            what, file.size()))
        .hint("make all the files again with `scanloom tiles`");
  };
  check_size("map", files.map, order.map_bytes());
  check_size("attributes", files.attributes, order.attribute_bytes());
  Grid<TileEntry> entries(cells);
  ByteReader in(files.map);
  for (int y = 0; y < cells.h; ++y) {
    for (int x = 0; x < cells.w; ++x) {
      const MapOrder::Place place = order.of({x, y});
      in.seek(place.entry);
      uint32_t word = read_console_field(target, in, order.entry_bytes());
      if (!files.attributes.empty()) word |= files.attributes[place.attribute] >> place.shift << 8;
      try {
        entries[{x, y}] = entry_of_word(target, word, bank);
      } catch (const Error& error) {
        throw error.at(fmt::format("cell ({},{})", x, y));
      }
    }
  }
  return entries;
}

Bytes encode_metasprites(const ConsoleTarget& target, const std::vector<Metasprite>& frames,
                         std::vector<int>& offsets) {
  const int bytes = target.system->sprites.field_bytes;
  const int reach = 1 << (8 * bytes - 1);
  ByteWriter out;
  for (const Metasprite& frame : frames) {
    const std::string place = fmt::format("frame {}", offsets.size());
    offsets.push_back(static_cast<int>(out.size()));
    if (std::ssize(frame.pieces) >= int64_t{2} * reach) {
      throw Error(fmt::format("it takes {} hardware sprites, and a frame may have {}", frame.pieces.size(),
                              2 * reach - 1))
          .at(place)
          .hint("cut a sheet into its frames with --grid");
    }
    write_console_field(target, out, frame.pieces.size(), bytes);
    for (const SpritePiece& piece : frame.pieces) {
      if (!Rect{-reach, -reach, 2 * reach, 2 * reach}.contains(piece.at)) {
        throw Error(fmt::format("a piece lies at ({},{}) from the anchor, and offsets run from {} to {}",
                                piece.at.x, piece.at.y, -reach, reach - 1))
            .at(place)
            .hint("cut a sheet into its frames with --grid, or give --anchor center");
      }
      const uint32_t word = entry_word(target, piece.entry);
      for (const uint32_t field :
           {static_cast<uint32_t>(piece.at.x), static_cast<uint32_t>(piece.at.y), word, word >> 8 * bytes})
        write_console_field(target, out, field, bytes);
    }
  }
  return out.finish();
}

void decode_metasprites(const ConsoleTarget& target, ByteView file, const TileBank& bank,
                        std::vector<Metasprite>& frames) {
  const int bytes = target.system->sprites.field_bytes;
  ByteReader in(file);
  const auto field = [&] { return read_console_field(target, in, bytes); };
  const auto offset = [&]() -> int {
    return bytes == 1 ? static_cast<int8_t>(field()) : static_cast<int16_t>(field());
  };
  for (Metasprite& frame : frames) {
    for (uint32_t count = field(); count > 0; --count) {
      const Point at{offset(), offset()};
      const uint32_t low = field();
      frame.pieces.push_back({at, entry_of_word(target, low | field() << 8 * bytes, bank)});
    }
  }
  if (in.remaining() > 0)
    throw in.error(fmt::format("there is more after {}", counted(std::ssize(frames), "frame")));
}

}  // namespace scanloom
