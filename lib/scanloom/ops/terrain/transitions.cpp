#include "scanloom/ops/terrain/transitions.hpp"

#include <algorithm>
#include <array>
#include <bit>

#include "scanloom/base/hash.hpp"
#include "scanloom/base/limits.hpp"
#include "scanloom/model/common_palette.hpp"
#include "scanloom/model/pixels.hpp"
#include "scanloom/model/scene/clip.hpp"
#include "scanloom/ops/terrain/drawn_sheets.hpp"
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

/// One whole tile of each texture in a row, and a row for each frame.
Image base_tiles(const std::vector<Sprite>& textures, TileShape shape, int rows) {
  const Size tile = shape.size();
  Image bases = blank_sheet(textures[0].frames[0].image, tile, std::ssize(textures), rows);
  const Coverage whole(tile, [](Point) { return uint8_t{255}; });
  for (int n = 0; n < std::ssize(textures); ++n) {
    for (int frame = 0; frame < std::ssize(textures[n].frames); ++frame)
      paste(paint_tile(textures[n].frames[frame].image, shape, whole, {}), bases,
            {n * tile.w, frame * tile.h});
  }
  return bases;
}

/// The sheet of each frame, downwards.
Image animated_sheet(const Sprite& texture, const SheetRecipe& recipe) {
  const Size grid = sheet_grid(recipe.layout);
  Image all = blank_sheet(texture.frames[0].image, recipe.shape.size(), grid.w,
                          grid.h * std::ssize(texture.frames) * recipe.variants);
  for (int frame = 0; frame < std::ssize(texture.frames); ++frame) {
    const Image sheet = transition_sheet(texture.frames[frame].image, recipe);
    paste(sheet, all, {0, frame * sheet.height()});
  }
  return all;
}

Terrain terrain_of(const std::string& name, const Sprite& texture, bool lowest) {
  Terrain terrain{name, lowest ? "" : name + ".png"};
  if (texture.frames.size() == 1) return terrain;
  for (const Frame& frame : texture.frames)
    terrain.durations.push_back(frame.duration > 0 ? frame.duration : default_frame_duration);
  return terrain;
}

}  // namespace

std::optional<Palette> palette_for_tiles(const std::vector<Sprite>& textures) {
  std::vector<const Image*> images;
  for (const Sprite& texture : textures) {
    for (const Frame& frame : texture.frames) images.push_back(&frame.image);
  }
  std::optional<Palette> palette = common_palette(images);
  if (!palette) return std::nullopt;
  std::bitset<256> used;
  for (const Image* image : images) used |= indices_in_use(*image);
  int unused = 0;
  while (unused < limits::palette_colors && used[unused]) ++unused;
  if (!palette->transparent_index() && unused < limits::palette_colors) {
    if (unused == palette->size()) palette->colors.emplace_back();
    palette->colors[unused].a = 0;
  }
  return palette;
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

bool has_see_through_base(const TerrainSet& set, const Image& bases) {
  const TileShape shape{{set.iso ? set.tile.w / 2 : set.tile.w, set.tile.h}, set.iso};
  for (int n = 0; n < std::ssize(set.terrains); ++n) {
    for (int y = 0; y < set.terrains[n].frames() * set.tile.h; ++y) {
      for (int x = 0; x < set.tile.w; ++x) {
        if (shape.contains({x, y % set.tile.h}) && bases.color_at({n * set.tile.w + x, y}).a != 255)
          return true;
      }
    }
  }
  return false;
}

Image stacked_sheets(const TerrainSet& set, const Image& bases, const std::vector<Image>& sheets) {
  const Size grid = stack_grid(set);
  Image stack = blank_sheet(bases, set.tile, grid.w, grid.h);
  for (int row = 0; row < stack_row(set, 1); ++row) {
    const Image frame = crop(bases, {0, row / stack_base_rows(set) * set.tile.h, bases.width(), set.tile.h});
    paste(frame, stack, {-(row % stack_base_rows(set)) * stack.width(), row * set.tile.h});
  }
  for (int n = 0; n < std::ssize(sheets); ++n)
    paste(sheets[n], stack, {0, stack_row(set, n + 1) * set.tile.h});
  return stack;
}

TerrainSheets terrain_sheets(TerrainSet set, const std::vector<std::string>& names,
                             const std::vector<Sprite>& textures, std::vector<SheetRecipe> recipes,
                             Workers& workers) {
  const TileShape shape{textures[0].frames[0].image.size(), set.iso};
  for (size_t n = 0; n < names.size(); ++n) set.terrains.push_back(terrain_of(names[n], textures[n], n == 0));
  for (const SheetRecipe& recipe : recipes) set.variants = std::max(set.variants, recipe.variants);
  limits::check(stack_grid(set).area() * shape.size().area(), limits::image_pixels,
                "pixels in all the tiles");
  TerrainSheets made{set, base_tiles(textures, shape, set.most_frames()), std::vector<Image>(recipes.size())};
  made.set.see_through = has_see_through_base(set, made.bases);
  workers.for_each(recipes.size(), [&](size_t n) {
    recipes[n].variants = made.set.variants;
    made.sheets[n] = animated_sheet(textures[n + 1], recipes[n]);
  });
  return made;
}

Size drawn_sheet_grid(DrawnSheets kind) {
  return kind == DrawnSheets::rpgmaker ? Size{2, 3} : sheet_grid(SheetLayout::blob);
}

TerrainSheets terrain_sheets_as_drawn(TerrainSet set, const std::vector<std::string>& names,
                                      const std::vector<Sprite>& pictures, DrawnSheets kind) {
  for (size_t n = 0; n < names.size(); ++n) set.terrains.push_back(terrain_of(names[n], pictures[n], n == 0));
  limits::check(stack_grid(set).area() * set.tile.area(), limits::image_pixels, "pixels in all the tiles");
  std::vector<Image> sheets;
  for (const Sprite& picture : pictures) {
    for (int number = 0; const Frame& frame : picture.frames) {
      const bool expands = kind == DrawnSheets::rpgmaker && frame.image.size() != set.tile;
      const Image one = expands ? blob_sheet_of_autotile(frame.image) : frame.image;
      if (number == 0) sheets.push_back(blank_sheet(one, one.size(), 1, std::ssize(picture.frames)));
      paste(one, sheets.back(), {0, number++ * one.height()});
    }
  }
  TerrainSheets made{set, base_tiles_of_sheets(set, sheets), {sheets.begin() + 1, sheets.end()}};
  made.set.see_through = has_see_through_base(set, made.bases);
  return made;
}

}  // namespace scanloom
