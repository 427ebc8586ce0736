#include "scanloom/formats/image/aseprite/aseprite_cels.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "scanloom/base/byte_io.hpp"
#include "scanloom/formats/deflate.hpp"
#include "scanloom/formats/image/common/image_checks.hpp"

namespace scanloom {
namespace {

Image ase_stored_image(ByteView data, bool compressed, const ImageLayout& layout) {
  const size_t size = layout.row_bytes() * layout.size.h;
  check_promised_size(layout.size, size, data.size(), compressed ? deflate_best_ratio : 1);
  return {layout, compressed ? inflate_bytes(data, DeflateWrapper::zlib, size)
                             : Bytes(data.begin(), data.begin() + size)};
}

/// The pixel of the tileset's column that a cell shows at `at`; nothing for an empty cell.
std::optional<Point> ase_tile_pixel(uint32_t cell, const AseTileMasks& masks, const AseTileset& tileset,
                                    Point at, std::optional<uint32_t>& lost) {
  // Early tilemaps mark an empty cell with every bit; later ones use tile 0, which is blank.
  if (cell == UINT32_MAX) return std::nullopt;
  const uint32_t id = cell & masks.id;
  if (id >= tileset.count) {
    lost = lost.value_or(id);
    return std::nullopt;
  }
  if ((cell & masks.flip_x) != 0) at.x = tileset.tile.w - 1 - at.x;
  if ((cell & masks.flip_y) != 0) at.y = tileset.tile.h - 1 - at.y;
  if ((cell & masks.flip_diagonal) != 0) at = {at.y, at.x};
  if (!tileset.tile.contains(at)) return std::nullopt;
  return Point{at.x, static_cast<int>(id) * tileset.tile.h + at.y};
}

}  // namespace

std::optional<AseCelPixels> AseCelDecoder::decode(const AseCel& cel, const AseLayer& layer) {
  if (cel.tiles) return decode_tilemap(cel, layer);
  if (intersect(Rect::at(cel.corner, cel.size), Rect::of(document_.size)).empty()) return std::nullopt;
  return AseCelPixels{ase_stored_image(cel.data, cel.compressed, {cel.size, document_.kind}), cel.corner};
}

const Image& AseCelDecoder::tiles_of(uint32_t tileset) {
  if (const auto known = tiles_.find(tileset); known != tiles_.end()) return known->second;
  const auto found = document_.tilesets.find(tileset);
  if (found == document_.tilesets.end()) throw Error(fmt::format("there is no tileset {}", tileset));
  const AseTileset& set = found->second;
  if (set.data.empty())
    throw unsupported("a tileset in another file", "convert the tilemap to a plain layer");
  limits::check_image_size(set.tile.w, int64_t{set.tile.h} * set.count);
  return tiles_[tileset] = ase_stored_image(
             set.data, true, {{set.tile.w, set.tile.h * static_cast<int>(set.count)}, document_.kind});
}

std::optional<AseCelPixels> AseCelDecoder::decode_tilemap(const AseCel& cel, const AseLayer& layer) {
  const Image& tiles = tiles_of(layer.tileset);
  const AseTileset& tileset = document_.tilesets.at(layer.tileset);
  const auto extent = [](int cells, int tile) {
    return static_cast<int>(std::min<int64_t>(int64_t{cells} * tile, limits::coordinate));
  };
  const Rect area = intersect(
      Rect::at(cel.corner, {extent(cel.size.w, tileset.tile.w), extent(cel.size.h, tileset.tile.h)}),
      Rect::of(document_.size));
  if (area.empty()) return std::nullopt;
  // A cell has the four bytes of an RGBA pixel.
  const Image cells = ase_stored_image(cel.data, true, {cel.size, PixelKind::rgba});
  Image image({area.size(), document_.kind});
  if (image.indexed()) std::ranges::fill(image.bytes(), document_.transparent_index);
  const size_t step = image.layout().pixel_bytes();
  std::optional<uint32_t> lost;
  for (int y = 0; y < area.h; ++y) {
    for (int x = 0; x < area.w; ++x) {
      const Point at = area.corner() + Point{x, y} - cel.corner;
      const uint32_t cell =
          ByteReader(cells.row(at.y / tileset.tile.h).subspan(size_t{4} * (at.x / tileset.tile.w))).u32();
      const auto from =
          ase_tile_pixel(cell, *cel.tiles, tileset, {at.x % tileset.tile.w, at.y % tileset.tile.h}, lost);
      if (from) std::copy_n(&tiles.row(from->y)[from->x * step], step, &image.row(y)[x * step]);
    }
  }
  return AseCelPixels{std::move(image), area.corner(), lost};
}

}  // namespace scanloom
