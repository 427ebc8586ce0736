#include "scanloom/ops/console/block_art.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <mutex>

#include "scanloom/model/common_palette.hpp"
#include "scanloom/model/pixels.hpp"

namespace scanloom {
namespace {

void copy_block_out(const Image& band, Rect area, uint8_t* out) {
  const size_t pixel_bytes = band.layout().pixel_bytes();
  const Rect inside = intersect(area, Rect::of(band.size()));
  const size_t covered = inside.w * pixel_bytes;
  const size_t row_bytes = area.w * pixel_bytes;
  for (int y = 0; y < area.h; ++y, out += row_bytes) {
    const uint8_t* const from =
        band.row(area.y + (y < inside.h ? y : y - inside.h)).data() + area.x * pixel_bytes;
    std::copy_n(from, covered, out);
    if (covered < row_bytes) std::copy_n(from, row_bytes - covered, out + covered);
  }
}

std::optional<Palette> palette_of_cut_pictures(const std::vector<CutPicture>& pictures) {
  std::vector<PaletteUse> uses;
  for (const CutPicture& cut : pictures) {
    if (cut.layout.kind != PixelKind::indexed) return std::nullopt;
    PaletteUse& use = uses.emplace_back(PaletteUse{&cut.layout.palette, {}});
    for (uint32_t block = 0; block < cut.blocks.size(); ++block) {
      for (const uint8_t index : cut.blocks[block]) use.used.set(index);
    }
  }
  return common_palette(uses);
}

/// The number in `art` of a cut picture's block, which is added if it is new.
uint32_t joined_block(BlockArt& art, const CutPicture& cut, uint32_t block, int least_alpha) {
  std::vector<Rgba> colors(art.block_area());
  pixels_to_rgba(cut.layout, cut.blocks[block], colors);
  if (std::ranges::all_of(colors, [&](Rgba color) { return color.a < least_alpha; })) return no_block;
  if (art.layout.kind == PixelKind::indexed) return art.blocks.add(cut.blocks[block]);
  for (Rgba& color : colors) color = color.a == 0 ? clear_color : color;
  return art.blocks.add(
      ByteView(reinterpret_cast<const uint8_t*>(colors.data()), colors.size() * sizeof(Rgba)));
}

}  // namespace

CutPicture cut_into_blocks(RowSource& rows, Size block, Workers& workers) {
  const Size size = rows.layout().size;
  const Size count{(size.w + block.w - 1) / block.w, (size.h + block.h - 1) / block.h};
  const size_t block_bytes = block.area() * rows.layout().pixel_bytes();
  CutPicture cut{{.file = "", .size = size, .blocks = Grid<uint32_t>(count)},
                 rows.layout().resized(block),
                 PixelTable(block_bytes)};
  std::mutex mutex;
  const auto cut_band = [&](const Image& band, int first_row) {
    Bytes pixels(count.w * block_bytes);
    std::vector<uint32_t> hashes(count.w);
    const auto pixels_of = [&](int column) {
      return ByteView(pixels).subspan(column * block_bytes, block_bytes);
    };
    for (int top = 0; top < band.height(); top += block.h) {
      for (int column = 0; column < count.w; ++column) {
        copy_block_out(band, Rect::at({column * block.w, top}, block), &pixels[column * block_bytes]);
        hashes[column] = PixelTable::hash(pixels_of(column));
      }
      const std::lock_guard lock(mutex);
      for (int column = 0; column < count.w; ++column)
        cut.picture.blocks[{column, first_row + top / block.h}] =
            cut.blocks.add(pixels_of(column), hashes[column]);
    }
  };
  if (band_rows % block.h != 0) {
    cut_band(collect_rows(rows, workers), 0);
    return cut;
  }
  workers.for_each(band_count(size), [&](size_t band) {
    cut_band(rows.read_band(static_cast<int>(band)), static_cast<int>(band) * band_rows / block.h);
  });
  return cut;
}

std::vector<Rgba> BlockArt::colors(uint32_t block) const {
  std::vector<Rgba> found(block_area());
  pixels_to_rgba(layout, blocks[block], found);
  return found;
}

BlockArt::Place BlockArt::place_of(uint32_t block, size_t position) const {
  const auto at = static_cast<int>(position);
  return {first_use[block].picture, first_use[block].pixel + Point{at % layout.size.w, at / layout.size.w}};
}

std::string BlockArt::name(Place place, const std::string& known_file) const {
  const BlockPicture& picture = pictures[place.picture];
  return fmt::format("({},{}){}{}", place.pixel.x, place.pixel.y,
                     picture.frame ? fmt::format(" of frame {}", *picture.frame) : "",
                     picture.file == known_file ? "" : " in " + picture.file);
}

Error BlockArt::error(Place place, const std::string& message) const {
  const std::string& file = pictures[place.picture].file;
  return Error(message).in(file).at("pixel " + name(place, file));
}

BlockArt join_cut_pictures(std::vector<CutPicture> pictures, int least_alpha) {
  const Size size = pictures.front().layout.size;
  const std::optional<Palette> palette = palette_of_cut_pictures(pictures);
  const ImageLayout layout = palette ? ImageLayout{size, PixelKind::indexed, 8, *palette} : ImageLayout{size};
  BlockArt art{layout, PixelTable(size.area() * layout.pixel_bytes())};
  for (CutPicture& cut : pictures) {
    std::vector<std::optional<uint32_t>> joined(cut.blocks.size());
    Grid<uint32_t>& grid = cut.picture.blocks;
    for (int y = 0; y < grid.height(); ++y) {
      for (int x = 0; x < grid.width(); ++x) {
        std::optional<uint32_t>& known = joined[grid[{x, y}]];
        if (!known) known = joined_block(art, cut, grid[{x, y}], least_alpha);
        const uint32_t block = grid[{x, y}] = *known;
        if (block == art.uses.size()) {
          art.uses.push_back(0);
          art.first_use.push_back({static_cast<uint32_t>(art.pictures.size()), {x * size.w, y * size.h}});
        }
        if (block != no_block) ++art.uses[block];
      }
    }
    art.pictures.push_back(std::move(cut.picture));
    cut.blocks = PixelTable();
  }
  return art;
}

}  // namespace scanloom
