#include "scanloom/ops/sheet/build_template.hpp"

#include <algorithm>

#include "scanloom/base/limits.hpp"
#include "scanloom/model/pixels.hpp"
#include "scanloom/ops/sheet/template_keys.hpp"

namespace scanloom {
namespace {

/// A template being drawn, indexed or RGBA as its colours allow. It starts out transparent.
class TemplateCanvas {
 public:
  TemplateCanvas(Size size, TemplateColors colors)
      : colors_(std::move(colors)),
        image_({size, colors_.palette ? PixelKind::indexed : PixelKind::rgba, 8,
                colors_.palette.value_or(Palette{})}) {
    fill(Rect::of(size), TemplateKey::transparent);
  }

  void fill(Rect area, TemplateKey key) {
    const auto which = static_cast<size_t>(key);
    for (int y = area.y; y < area.bottom(); ++y) {
      if (image_.indexed())
        std::ranges::fill(image_.row(y).subspan(area.x, area.w), colors_.indices.at(which));
      else
        std::ranges::fill(image_.rgba_row(y).subspan(area.x, area.w), colors_.keys.at(which));
    }
  }
  void set(Point p, TemplateKey key) { fill(Rect::at(p, {1, 1}), key); }

  void draw(const Image& art, Point corner) {
    std::vector<Rgba> row(art.width());
    for (int y = 0; y < art.height(); ++y) {
      pixels_to_rgba(art.layout(), art.row(y), row);
      for (int x = 0; x < art.width(); ++x) {
        if (row[x].a == 0) continue;
        if (image_.indexed())
          image_.row(corner.y + y)[corner.x + x] = art.row(y)[x];
        else
          image_.rgba_row(corner.y + y)[corner.x + x] = row[x];
      }
    }
  }

  Image finish() { return std::move(image_); }

 private:
  TemplateColors colors_;
  Image image_;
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

}  // namespace

void check_template_size(int count, int columns, Size tile, std::optional<Point> anchor) {
  const Rect cell = tile_with_anchor(tile, anchor);
  const int64_t rows = (count + columns - 1) / columns;
  limits::check_image_size(columns * (cell.w + int64_t{1}) + 1, rows * (cell.h + 1) + 1);
}

Image build_template(const std::vector<Frame>& tiles, int columns) {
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

  TemplateCanvas canvas({xs.back() + 1, ys.back() + 1}, choose_template_colors(tiles));
  draw_template_grid(canvas, xs, ys);
  for (size_t index = 0; index < rows * columns; ++index) {
    const Point walls{xs[index % columns], ys[index / columns]};
    const Point inside = walls + Point{1, 1};
    if (index >= tiles.size()) {
      mark_template_walls(canvas, walls, Rect::at(inside, {widths[index % columns], heights.back()}), {});
      continue;
    }
    const Frame& tile = tiles[index];
    const Point corner = inside - tile_with_anchor(tile.image.size(), tile.anchor).corner();
    mark_template_walls(canvas, walls, Rect::at(corner, tile.image.size()), tile.anchor.value_or(Point{}));
    canvas.draw(tile.image, corner);
  }
  return canvas.finish();
}

}  // namespace scanloom
