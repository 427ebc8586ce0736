// What only LDtk's layers have: tiles that keep to no cell, and IntGrids.

#include <algorithm>
#include <unordered_map>

#include "scanloom/base/limits.hpp"
#include "scanloom/render/map/drawn_layer.hpp"
#include "scanloom/render/map/rect_index.hpp"

namespace scanloom {
namespace {

class DrawnLooseTiles : public DrawnLayer {
 public:
  DrawnLooseTiles(const ResolvedLayer& flat, const MapGeometry& map_geometry, MapArt& art)
      : DrawnLayer(flat, map_geometry), layer_(*flat.layer) {
    const Point shift = map_geometry.origin + nearest_pixel(flat.offset);
    std::vector<Rect> boxes;
    boxes.reserve(layer_.loose_tiles.size());
    for (const LooseTile& tile : layer_.loose_tiles) {
      textures_.push_back(art.tile(tile.gid).frames.front());
      boxes.push_back(Rect::at(tile.at + shift, textures_.back()->size()));
    }
    index_ = RectIndex(std::move(boxes));
  }

  void add_items(Rect area, int64_t /*time*/, std::vector<DrawItem>& items) const override {
    for (const uint32_t position : index_.in_rows_of(area)) {
      if (intersect(index_.box(position), area).empty()) continue;
      const LooseTile& tile = layer_.loose_tiles[position];
      DrawItem& item =
          items.emplace_back(DrawItem{textures_[position],
                                      index_.box(position),
                                      {false, (tile.gid & gid_flip_x) != 0, (tile.gid & gid_flip_y) != 0}});
      item.cell = {floor_div(tile.at.x, layer_.grid), floor_div(tile.at.y, layer_.grid)};
      apply_layer_style(item, tile.opacity);
    }
  }

  [[nodiscard]] Rect reach() const override { return index_.reach(); }

  [[nodiscard]] bool mixes_colors() const override {
    return DrawnLayer::mixes_colors() ||
           std::ranges::any_of(layer_.loose_tiles, [](const LooseTile& tile) { return tile.opacity < 1; });
  }

 private:
  const Layer& layer_;
  std::vector<const Texture*> textures_;
  RectIndex index_;
};

class DrawnCellValues : public DrawnLayer {
 public:
  DrawnCellValues(const ResolvedLayer& flat, const MapGeometry& map_geometry, MapArt& art)
      : DrawnLayer(flat, map_geometry),
        values_(flat.layer->values),
        grid_(flat.layer->grid),
        shift_(map_geometry.origin + nearest_pixel(flat.offset)) {
    for (const CellValue& kind : flat.layer->value_kinds)
      colors_[kind.value] = &art.shared().solid(kind.color);
    for (const LooseTile& tile : flat.layer->loose_tiles) {
      const Point cell{floor_div(tile.at.x + grid_ / 2, grid_), floor_div(tile.at.y + grid_ / 2, grid_)};
      if (values_.contains(cell)) values_[cell] = 0;
    }
  }

  void add_items(Rect area, int64_t /*time*/, std::vector<DrawItem>& items) const override {
    const Rect seen = intersect(area, reach()).moved(Point{} - shift_);
    for (int y = seen.y / grid_; y * grid_ < seen.bottom() && !seen.empty(); ++y) {
      for (int x = seen.x / grid_; x * grid_ < seen.right(); ++x) {
        const auto color = colors_.find(values_[{x, y}]);
        if (color == colors_.end() || color->first == 0) continue;
        DrawItem item{.texture = color->second, .cell = Point{x, y}};
        apply_layer_style(item);
        add_fill(item, intersect(Rect{x * grid_, y * grid_, grid_, grid_}.moved(shift_), area), items);
      }
    }
  }

  [[nodiscard]] Rect reach() const override {
    const auto pixels = [&](int cells) {
      return static_cast<int>(std::min<int64_t>(int64_t{cells} * grid_, limits::coordinate));
    };
    return Rect::at(shift_, {pixels(values_.width()), pixels(values_.height())});
  }

 private:
  /// 0 under a tile.
  Grid<int> values_;
  int grid_;
  Point shift_;
  std::unordered_map<int, const Texture*> colors_;
};

}  // namespace

std::unique_ptr<DrawnLayer> drawn_loose_tiles(const ResolvedLayer& flat, const MapGeometry& frame,
                                              MapArt& art) {
  return std::make_unique<DrawnLooseTiles>(flat, frame, art);
}

std::unique_ptr<DrawnLayer> drawn_cell_values(const ResolvedLayer& flat, const MapGeometry& frame,
                                              MapArt& art) {
  return std::make_unique<DrawnCellValues>(flat, frame, art);
}

}  // namespace scanloom
