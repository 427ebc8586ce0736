#include "scanloom/ops/terrain/transitions.hpp"

#include <algorithm>
#include <array>
#include <bit>

#include "scanloom/base/hash.hpp"
#include "scanloom/base/limits.hpp"
#include "scanloom/model/common_palette.hpp"
#include "scanloom/model/pixels.hpp"
#include "scanloom/ops/terrain/terrain_tilesets.hpp"

namespace scanloom {
namespace {

Image blank_sheet(const Image& texture, Size tile, int64_t columns, int64_t rows) {
  limits::check_image_size(columns * tile.w, rows * tile.h);
  return blank_tiles(texture, {static_cast<int>(columns * tile.w), static_cast<int>(rows * tile.h)});
}

EdgeStyle edge_style_of(const SheetRecipe& recipe, Neighbours around) {
  EdgeStyle style{recipe.fringe.edge, recipe.outline, recipe.shadow};
  const auto sides = static_cast<unsigned>(around.edges);
  if (recipe.layout == SheetLayout::river && !recipe.mask && std::has_single_bit(sides))
    style.dissolves_from = std::countr_zero(sides);
  return style;
}

}  // namespace

std::optional<std::vector<Image>> on_shared_palette(std::vector<Image> textures) {
  std::vector<const Image*> images;
  images.reserve(textures.size());
  for (const Image& texture : textures) images.push_back(&texture);
  std::optional<Palette> palette = common_palette(images);
  if (!palette) return std::nullopt;
  std::bitset<256> used;
  for (const Image& texture : textures) used |= indices_in_use(texture);
  int unused = 0;
  while (unused < limits::palette_colors && used[unused]) ++unused;
  if (!palette->transparent_index() && unused < limits::palette_colors) {
    if (unused == palette->size()) palette->colors.emplace_back();
    palette->colors[unused].a = 0;
  }
  for (Image& texture : textures) texture.palette() = *palette;
  return textures;
}

uint64_t terrain_seed(uint64_t seed, std::string_view name) {
  return hash_of(as_bytes(name)).low ^ (seed * 0x9E3779B97F4A7C15);
}

Image transition_sheet(const Image& texture, const SheetRecipe& recipe) {
  const Size grid = sheet_grid(recipe.layout);
  const Size tile = recipe.shape.size();

  Image sheet = blank_sheet(texture, tile, grid.w, grid.h * recipe.variants);
  for (int variant = 0; variant < recipe.variants; ++variant) {
    for (int slot = 0; slot < grid.area(); ++slot) {
      const std::optional<Neighbours> around = slot_neighbours(recipe.layout, slot);
      if (!around) continue;
      const Coverage coverage =
          recipe.mask ? recipe.mask->coverage(slot, variant)
                      : generated_coverage(recipe.shape, recipe.layout, *around, recipe.fringe, variant);
      paste(paint_tile(texture, recipe.shape, coverage, edge_style_of(recipe, *around)), sheet,
            {slot % grid.w * tile.w, (variant * grid.h + slot / grid.w) * tile.h});
    }
  }
  return sheet;
}

Image base_tiles(const std::vector<Image>& textures, TileShape shape) {
  Image row = blank_sheet(textures.front(), shape.size(), std::ssize(textures), 1);
  const Coverage whole(shape.size(), [](Point) { return uint8_t{255}; });
  for (int n = 0; n < std::ssize(textures); ++n) {
    paste(paint_tile(textures[n], shape, whole, {}), row, {n * shape.size().w, 0});
  }
  return row;
}

Image stacked_sheets(const TerrainSet& set, const Image& bases, const std::vector<Image>& sheets) {
  const Size grid = stack_grid(set);
  Image stack = blank_sheet(bases, set.tile, grid.w, grid.h);
  for (int row = 0; row < stack_row(set, 1); ++row)
    paste(bases, stack, {-row * stack.width(), row * set.tile.h});
  for (int n = 0; n < std::ssize(sheets); ++n)
    paste(sheets[n], stack, {0, stack_row(set, n + 1) * set.tile.h});
  return stack;
}

TerrainSheets terrain_sheets(TerrainSet set, const std::vector<std::string>& names,
                             const std::vector<Image>& textures, std::vector<SheetRecipe> recipes,
                             Workers& workers) {
  const TileShape shape{textures[0].size(), set.iso};
  set.terrains = {{names[0]}};
  for (size_t n = 1; n < names.size(); ++n) {
    set.variants = std::max(set.variants, recipes[n - 1].variants);
    set.terrains.push_back({names[n], names[n] + ".png"});
  }
  limits::check(stack_grid(set).area() * shape.size().area(), limits::image_pixels,
                "pixels in all the tiles");
  TerrainSheets made{std::move(set), base_tiles(textures, shape), std::vector<Image>(recipes.size())};
  workers.for_each(recipes.size(), [&](size_t n) {
    recipes[n].variants = made.set.variants;
    made.sheets[n] = transition_sheet(textures[n + 1], recipes[n]);
  });
  return made;
}

}  // namespace scanloom
