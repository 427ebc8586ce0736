#include "scanloom/ops/transitions.hpp"

#include <algorithm>
#include <array>

#include "scanloom/base/hash.hpp"
#include "scanloom/base/limits.hpp"
#include "scanloom/model/pixels.hpp"

namespace scanloom {
namespace {

using IndicesInUse = std::array<bool, limits::palette_colors>;

/// The longest palette, with each index in use as opaque as its textures have it. Nothing when they disagree.
std::optional<Palette> merged_texture_palette(const std::vector<Image>& textures, IndicesInUse& used) {
  Palette merged =
      std::ranges::max(textures, {}, [](const Image& t) { return t.palette().size(); }).palette();
  for (const Image& texture : textures) {
    if (!same_entries(texture.palette(), merged)) return std::nullopt;
    for (const uint8_t index : texture.bytes()) {
      const Rgba color = texture.palette().colors[index];
      if (used[index] && merged.colors[index] != color) return std::nullopt;
      merged.colors[index] = color;
      used[index] = true;
    }
  }
  return merged;
}

Image blank_sheet(const Image& texture, Size tile, int64_t columns, int64_t rows) {
  limits::check_image_size(columns * tile.w, rows * tile.h);
  return blank_tiles(texture, {static_cast<int>(columns * tile.w), static_cast<int>(rows * tile.h)});
}

}  // namespace

std::optional<std::vector<Image>> on_shared_palette(std::vector<Image> textures) {
  if (!std::ranges::all_of(textures, &Image::indexed)) return std::nullopt;
  IndicesInUse used{};
  std::optional<Palette> palette = merged_texture_palette(textures, used);
  if (!palette) return std::nullopt;
  if (!palette->transparent_index()) {
    const auto unused = static_cast<int>(std::ranges::find(used, false) - used.begin());
    if (unused == limits::palette_colors) return std::nullopt;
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
  const Finish finish{recipe.fringe.edge, recipe.outline, recipe.shadow};
  Image sheet = blank_sheet(texture, tile, grid.w, grid.h * recipe.variants);
  for (int variant = 0; variant < recipe.variants; ++variant) {
    for (int slot = 0; slot < grid.area(); ++slot) {
      const std::optional<Neighbours> around = slot_neighbours(recipe.layout, slot);
      if (!around) continue;
      const Coverage coverage =
          recipe.mask ? recipe.mask->coverage(slot, variant)
                      : generated_coverage(recipe.shape, recipe.layout, *around, recipe.fringe, variant);
      paste(paint_tile(texture, recipe.shape, coverage, finish), sheet,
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

Image stacked_sheets(const Image& bases, const std::vector<Image>& sheets, Size tile, int columns) {
  const int base_rows = (bases.width() / tile.w + columns - 1) / columns;
  int64_t rows = base_rows;
  for (const Image& sheet : sheets) rows += sheet.height() / tile.h;
  Image stack = blank_sheet(bases, tile, columns, rows);
  for (int row = 0; row < base_rows; ++row) paste(bases, stack, {-row * stack.width(), row * tile.h});
  int top = base_rows * tile.h;
  for (const Image& sheet : sheets) {
    paste(sheet, stack, {0, top});
    top += sheet.height();
  }
  return stack;
}

}  // namespace scanloom
