#include "scanloom/ops/sheet/build_template.hpp"

#include <algorithm>
#include <array>
#include <bitset>

#include "scanloom/base/error.hpp"
#include "scanloom/base/limits.hpp"
#include "scanloom/model/common_palette.hpp"
#include "scanloom/model/pixels.hpp"
#include "scanloom/model/sheet/template_reading.hpp"
#include "scanloom/model/sprite.hpp"
#include "scanloom/ops/sheet/tile_layout.hpp"

namespace scanloom {
namespace {

// Chooses a new template's key colours: the customary magenta, white, blue, green and cyan where the art
// leaves them free.

struct TemplateColors {
  /// In the order of TemplateKey. All differ, and no visible pixel of the art has one.
  std::array<Rgba, template_keys> keys;
  /// The art's palette with the keys in it, when all tiles are indexed on one that has room for them.
  std::optional<Palette> palette = {};
  /// The keys' places in `palette`.
  std::array<uint8_t, template_keys> indices = {};
};

constexpr std::array<Rgba, template_keys> customary_keys{
    {{255, 0, 255}, {255, 255, 255}, {0, 0, 255}, {0, 255, 0}, {0, 255, 255}}};

using TakenIndices = std::bitset<limits::palette_colors>;

/// The RGB values that are spoken for.
class TakenColors {
 public:
  explicit TakenColors(const std::vector<Frame>& tiles) : taken_(size_t{1} << 24) {
    for (const Frame& tile : tiles) {
      std::vector<Rgba> row(tile.image.width());
      for (int y = 0; y < tile.image.height(); ++y) {
        pixels_to_rgba(tile.image.layout(), tile.image.row(y), row);
        for (const Rgba color : row) {
          if (color.a != 0) take(color);
        }
      }
    }
  }

  [[nodiscard]] bool has(Rgba color) const { return taken_[color.packed() >> 8]; }
  Rgba take(Rgba color) {
    taken_[color.packed() >> 8] = true;
    return color.with_alpha(255);
  }
  /// Takes `wanted`, or else a free colour near it. The high bits change first, so that an artist can see
  /// that it is not the art's colour.
  Rgba take_near(Rgba wanted) {
    for (uint32_t attempt = 0; attempt < taken_.size(); ++attempt) {
      const auto vary = [&](uint8_t sample, int shift) {
        const auto bits = static_cast<uint8_t>(attempt >> shift);
        return static_cast<uint8_t>(sample ^ (bits << 5 | bits >> 3));
      };
      const Rgba color{vary(wanted.r, 0), vary(wanted.g, 8), vary(wanted.b, 16)};
      if (!has(color)) return take(color);
    }
    throw Error("the tiles leave fewer than five colours free for the keys");
  }

 private:
  std::vector<bool> taken_;
};

TakenIndices visible_indices(const std::vector<Frame>& tiles) {
  TakenIndices visible;
  for (const Frame& tile : tiles) {
    for (const uint8_t index : tile.image.bytes()) visible[index] = tile.image.palette().colors[index].a != 0;
  }
  return visible;
}

/// The unused entry that best stands for `wanted`: the nearest among those that can keep their colour.
std::optional<int> nearest_unused_entry(const Palette& palette, Rgba wanted, const TakenIndices& indices,
                                        const TakenColors& colors) {
  const auto cost = [&](int index) {
    const Rgba entry = palette.colors[index];
    return std::pair(colors.has(entry), std::abs(entry.r - wanted.r) + std::abs(entry.g - wanted.g) +
                                            std::abs(entry.b - wanted.b));
  };
  std::optional<int> best;
  for (int index = palette.size() - 1; index >= 0; --index) {
    if (!indices[index] && (!best || cost(index) < cost(*best))) best = index;
  }
  return best;
}

/// The entry for a key: the art's own transparent one, else a new one, else one that the art does not use.
std::optional<int> entry_for_key(int key, Palette& palette, const TakenIndices& indices,
                                 const TakenColors& colors) {
  if (static_cast<TemplateKey>(key) == TemplateKey::transparent) {
    if (const std::optional<int> own = palette.transparent_index()) return own;
  }
  if (palette.size() == limits::palette_colors)
    return nearest_unused_entry(palette, customary_keys.at(key), indices, colors);
  palette.colors.push_back(customary_keys.at(key));
  return palette.size() - 1;
}

std::optional<TemplateColors> keys_in_palette(const std::vector<Frame>& tiles, Palette palette,
                                              TakenColors colors) {
  TakenIndices indices = visible_indices(tiles);
  TemplateColors chosen{};
  for (int key = 0; key < template_keys; ++key) {
    const std::optional<int> index = entry_for_key(key, palette, indices, colors);
    if (!index) return std::nullopt;
    Rgba& entry = palette.colors[*index];
    entry = colors.has(entry) ? colors.take_near(customary_keys.at(key)) : colors.take(entry);
    indices[*index] = true;
    chosen.keys.at(key) = entry;
    chosen.indices.at(key) = static_cast<uint8_t>(*index);
  }
  chosen.palette = std::move(palette);
  return chosen;
}

TemplateColors choose_template_colors(const std::vector<Frame>& tiles) {
  TakenColors colors(tiles);
  if (const std::optional<Palette> palette = common_palette(tiles)) {
    if (const std::optional<TemplateColors> indexed = keys_in_palette(tiles, *palette, colors))
      return *indexed;
  }
  TemplateColors chosen{};
  std::ranges::transform(customary_keys, chosen.keys.begin(),
                         [&](Rgba key) { return colors.take_near(key); });
  return chosen;
}

/// One band of a template being drawn, indexed or RGBA as its colours allow. It starts out transparent.
/// Positions are the template's.
class TemplateCanvas {
 public:
  TemplateCanvas(Image& band, int top, const TemplateColors& colors)
      : colors_(colors), image_(band), area_(Rect::at({0, top}, band.size())) {
    fill(area_, TemplateKey::transparent);
  }

  [[nodiscard]] Rect area() const { return area_; }

  void fill(Rect wanted, TemplateKey key) {
    const auto which = static_cast<size_t>(key);
    const Rect part = intersect(wanted, area_);
    for (int y = part.y; y < part.bottom(); ++y) {
      if (image_.indexed())
        std::ranges::fill(image_.row(y - area_.y).subspan(part.x, part.w), colors_.indices.at(which));
      else
        std::ranges::fill(image_.rgba_row(y - area_.y).subspan(part.x, part.w), colors_.keys.at(which));
    }
  }
  void set(Point p, TemplateKey key) { fill(Rect::at(p, {1, 1}), key); }

  void draw(const Image& art, Point corner) {
    std::vector<Rgba> row(art.width());
    const Rect part = intersect(Rect::at(corner, art.size()), area_);
    for (int y = part.y; y < part.bottom(); ++y) {
      const ByteView source = art.row(y - corner.y);
      pixels_to_rgba(art.layout(), source, row);
      for (int x = 0; x < art.width(); ++x) {
        if (row[x].a == 0) continue;
        if (image_.indexed())
          image_.row(y - area_.y)[corner.x + x] = source[x];
        else
          image_.rgba_row(y - area_.y)[corner.x + x] = row[x];
      }
    }
  }

 private:
  const TemplateColors& colors_;
  Image& image_;
  Rect area_;
};

/// What a tile needs of its cell, from the tile's own top-left: its pixels and its anchor.
Rect tile_with_anchor(Size size, std::optional<Point> anchor) {
  return unite(Rect::of(size), Rect::at(anchor.value_or(Point{}), {1, 1}));
}

/// The positions of the walls around cells of these lengths.
std::vector<int> wall_positions(const std::vector<int>& lengths) {
  std::vector<int> walls{0};
  for (const int length : lengths) {
    walls.push_back(walls.back() + length + 1);
    limits::check(walls.back() + 1, limits::image_side, "pixels on a side of the template");
  }
  return walls;
}

void draw_template_grid(TemplateCanvas& canvas, const std::vector<int>& xs, const std::vector<int>& ys) {
  for (const int x : xs) canvas.fill({x, 0, 1, ys.back()}, TemplateKey::frame);
  for (const int y : ys) {
    if (y < canvas.area().y || y >= canvas.area().bottom()) continue;
    canvas.fill({0, y, xs.back(), 1}, TemplateKey::frame);
    for (const int x : xs) canvas.set({x, y}, TemplateKey::transparent);
  }
  for (int key = 0; key < template_keys; ++key) canvas.set({xs.back(), key}, static_cast<TemplateKey>(key));
}

/// `walls` is where the cell's top and left walls cross.
void mark_template_walls(TemplateCanvas& canvas, Point walls, Rect extent, Point anchor) {
  const auto anchor_key = [](int offset, int length) {
    return offset >= 0 && offset < length ? TemplateKey::inner_anchor : TemplateKey::outer_anchor;
  };
  canvas.fill({extent.x, walls.y, extent.w, 1}, TemplateKey::extent);
  canvas.fill({walls.x, extent.y, 1, extent.h}, TemplateKey::extent);
  canvas.set({extent.x + anchor.x, walls.y}, anchor_key(anchor.x, extent.w));
  canvas.set({walls.x, extent.y + anchor.y}, anchor_key(anchor.y, extent.h));
}

/// Those that reach into the canvas.
void draw_template_cells(TemplateCanvas& canvas, const std::vector<Frame>& tiles, const std::vector<int>& xs,
                         const std::vector<int>& ys) {
  const size_t columns = xs.size() - 1;
  for (size_t row = std::ranges::upper_bound(ys, canvas.area().y) - ys.begin() - 1;
       row + 1 < ys.size() && ys[row] < canvas.area().bottom(); ++row) {
    for (size_t column = 0; column < columns; ++column) {
      const Point walls{xs[column], ys[row]};
      const Point inside = walls + Point{1, 1};
      if (row * columns + column >= tiles.size()) {
        mark_template_walls(canvas, walls,
                            Rect::at(inside, {xs[column + 1] - inside.x, ys[row + 1] - inside.y}), {});
        continue;
      }
      const Frame& tile = tiles[row * columns + column];
      const Point corner = inside - tile_with_anchor(tile.image.size(), tile.anchor).corner();
      mark_template_walls(canvas, walls, Rect::at(corner, tile.image.size()), tile.anchor.value_or(Point{}));
      canvas.draw(tile.image, corner);
    }
  }
}

}  // namespace

void check_template_size(int count, int columns, Size tile, std::optional<Point> anchor) {
  const Rect cell = tile_with_anchor(tile, anchor);
  const int64_t rows = (count + columns - 1) / columns;
  limits::check_image_size(columns * (cell.w + int64_t{1}) + 1, rows * (cell.h + 1) + 1);
}

std::unique_ptr<RowSource> build_template(const std::vector<Frame>& tiles, int columns) {
  const size_t rows = (tiles.size() + columns - 1) / columns;
  limits::check(static_cast<int64_t>(rows) * columns, limits::frames, "tiles");
  std::vector<int> widths(columns, 1);
  // The walls and a single row of cells must together be as high as the keys.
  std::vector<int> heights(rows, rows == 1 ? template_keys - 2 : 1);
  for (size_t index = 0; index < tiles.size(); ++index) {
    const Rect needed = tile_with_anchor(tiles[index].image.size(), tiles[index].anchor);
    widths[index % columns] = std::max(widths[index % columns], needed.w);
    heights[index / columns] = std::max(heights[index / columns], needed.h);
  }
  const std::vector<int> xs = wall_positions(widths);
  const std::vector<int> ys = wall_positions(heights);

  const Size size{xs.back() + 1, ys.back() + 1};
  limits::check_image_size(size.w, size.h);
  const TemplateColors colors = choose_template_colors(tiles);
  const ImageLayout layout{size, colors.palette ? PixelKind::indexed : PixelKind::rgba, 8,
                           colors.palette.value_or(Palette{})};
  return painted_rows(layout, {}, [&tiles, xs, ys, colors](Image& band, Point corner) {
    TemplateCanvas canvas(band, corner.y, colors);
    draw_template_grid(canvas, xs, ys);
    draw_template_cells(canvas, tiles, xs, ys);
  });
}

}  // namespace scanloom
