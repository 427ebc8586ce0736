#pragma once

// Sheets of transition tiles from seamless textures. The precedence layout is David Michael's, from "Handling
// Terrain Transitions".

#include <optional>
#include <string_view>
#include <vector>

#include "scanloom/base/workers.hpp"
#include "scanloom/model/map/terrain_set.hpp"
#include "scanloom/model/sprite.hpp"
#include "scanloom/ops/terrain/tile_paint.hpp"

namespace scanloom {

/// The textures' one palette, with a transparent entry that none of them shows: the palette's own,
/// else the first unused one, if there is one. Nothing when one is not indexed or the palettes differ.
std::optional<Palette> palette_for_tiles(const std::vector<Sprite>& textures);

/// How one terrain's sheet, or one road's, is made.
struct SheetRecipe {
  SheetLayout layout = SheetLayout::precedence;
  TileShape shape;
  FringeSettings fringe = {};
  int variants = 1;
  std::optional<Rgba> outline = {};
  std::optional<Rgba> shadow = {};
  /// Takes the place of generated fringes.
  std::optional<MaskSheet> mask = {};
};

/// A terrain's own seed, so that its fringes stay the same when others are added or reordered.
uint64_t terrain_seed(uint64_t seed, std::string_view name);

/// The layout's grid of tiles, once for each variant. The texture is as paint_tile takes it.
Image transition_sheet(const Image& texture, const SheetRecipe& recipe);

/// Whether any of the terrains' whole tiles has a pixel that is not opaque.
bool has_see_through_base(const TerrainSet& set, const Image& bases);
/// The base tiles, wrapped to the sheets' width, above every sheet in order.
Image stacked_sheets(const TerrainSet& set, const Image& bases, const std::vector<Image>& sheets);

struct TerrainSheets {
  /// Its paths are file names.
  TerrainSet set;
  Image bases = {};
  /// For each terrain but the lowest.
  std::vector<Image> sheets = {};
};

/// Fills `set` with a terrain for each name and texture, and draws them. A texture is the frames of one file.
/// The lowest has no recipe.
TerrainSheets terrain_sheets(TerrainSet set, const std::vector<std::string>& names,
                             const std::vector<Sprite>& textures, std::vector<SheetRecipe> recipes,
                             Workers& workers);

/// What the pictures after the first are, when they are not textures.
enum class DrawnSheets : uint8_t { rpgmaker, blob };

/// The tiles of such a picture, across and down.
Size drawn_sheet_grid(DrawnSheets kind);

/// The same as blob tiles from such pictures, for a `set` that has its tile's size. The first may be one
/// tile.
TerrainSheets terrain_sheets_as_drawn(TerrainSet set, const std::vector<std::string>& names,
                                      const std::vector<Sprite>& pictures, DrawnSheets kind);

}  // namespace scanloom
