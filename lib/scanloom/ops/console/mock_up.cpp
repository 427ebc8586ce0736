#include "scanloom/ops/console/mock_up.hpp"

#include <algorithm>

#include "scanloom/base/limits.hpp"
#include "scanloom/model/pixels.hpp"

namespace scanloom {
namespace {

Image sheet_of_tiles(const ImageLayout& layout, const std::vector<ByteView>& tiles) {
  int columns = 1;
  while (int64_t{columns} * columns < std::ssize(tiles)) ++columns;
  const int rows = std::max(1, (static_cast<int>(tiles.size()) + columns - 1) / columns);
  Image sheet(layout.resized({columns * layout.size.w, rows * layout.size.h}));
  std::ranges::fill(sheet.bytes(), layout.palette.transparent_index().value_or(0));
  for (int i = 0; i < std::ssize(tiles); ++i)
    paste(Image(layout, Bytes(tiles[i].begin(), tiles[i].end())), sheet,
          {i % columns * layout.size.w, i / columns * layout.size.h});
  return sheet;
}

}  // namespace

MockUp mock_up_to_maps(const BlockArt& art, bool keep_duplicates, bool may_flip) {
  PatternTable table(art.layout.size, art.layout.pixel_bytes(), may_flip);
  std::vector<ByteView> tiles;
  std::vector<Gid> gids;
  for (uint32_t block = 0; block < art.blocks.size() && !keep_duplicates; ++block) {
    const PatternTable::Match match = table.add(art.blocks[block]);
    if (match.number == tiles.size()) tiles.push_back(art.blocks[block]);
    gids.push_back((match.number + 1) | ((match.flips & 1) != 0 ? gid_flip_x : 0) |
                   ((match.flips & 2) != 0 ? gid_flip_y : 0));
  }
  std::vector<TileMap> maps;
  for (const BlockPicture& picture : art.pictures) {
    limits::check(picture.blocks.size().area(), limits::map_cells, "cells");
    Grid<Gid> cells(picture.blocks.size());
    std::ranges::transform(picture.blocks.cells(), cells.cells().begin(), [&](uint32_t block) -> Gid {
      if (block == no_block) return 0;
      if (!keep_duplicates) return gids[block];
      tiles.push_back(art.blocks[block]);
      return tiles.size();
    });
    limits::check(std::ssize(tiles), limits::tileset_tiles, "tiles");
    maps.push_back({.projection = {.tile = art.layout.size},
                    .size = cells.size(),
                    .layers = {{.name = "tiles", .cells = std::move(cells)}}});
  }
  MockUp made{sheet_of_tiles(art.layout, tiles), static_cast<int>(tiles.size()), std::move(maps)};
  for (TileMap& map : made.maps)
    map.tilesets.push_back(
        {.tileset = {.name = "", .tile = art.layout.size, .image = {.path = "", .size = made.sheet.size()}}});
  return made;
}

}  // namespace scanloom
